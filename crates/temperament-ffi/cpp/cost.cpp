// The C library's side of benches/bindings.sh, which describes the work. Arguments: project, agents.
#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "temperament.hpp"

static void must(TmStatus status) {
    if (status != TM_OK) throw std::runtime_error(tm_last_error());
}

static void measure(const char *name, const char *project, size_t count, bool bulk) {
    const temperament::Crowd owner = temperament::make_crowd(temperament::load(project), 0);
    TmCrowd *crowd = owner.get();
    TmId sentry, danger, alertness;
    must(tm_id("sentry", &sentry));
    must(tm_id("danger", &danger));
    must(tm_id("alertness", &alertness));
    std::vector<TmAgent> agents(count);
    for (TmAgent &agent : agents) must(tm_agent_spawn(crowd, sentry, &agent));

    std::vector<float> numbers(count);
    std::vector<TmTicket> ended;
    std::vector<double> times;
    uint64_t checksum = 0;
    for (size_t frame = 0; frame < 256; frame++) {
        const auto start = std::chrono::steady_clock::now();
        for (size_t index = 0; index < count; index++) {
            numbers[index] = static_cast<float>((index * 7 + frame) % 64) / 64;
            if (!bulk) must(tm_agent_set_number(crowd, agents[index], danger, numbers[index]));
        }
        if (bulk) must(tm_crowd_set_numbers(crowd, danger, agents.data(), numbers.data(), count));
        must(tm_crowd_tick(crowd, 0.1));

        TmCommands commands;
        must(tm_crowd_take_commands(crowd, &commands));
        ended.clear();
        for (const TmCommand *command : commands) {
            if (command->kind != TM_COMMAND_START) continue;
            checksum = checksum * 31 + (command->id ^ command->agent);
            if (command->ticket.serial % 2 != 0) continue;
            if (bulk) ended.push_back(command->ticket);
            else must(tm_action_finish(crowd, &command->ticket, true, nullptr));
        }
        must(tm_crowd_finish_actions(crowd, ended.data(), ended.size(), true));

        if (bulk) must(tm_crowd_get_numbers(crowd, alertness, agents.data(), numbers.data(), count));
        for (size_t index = 0; index < count; index++) {
            if (!bulk) must(tm_agent_get_number(crowd, agents[index], alertness, &numbers[index]));
            checksum += numbers[index] > 0.5f;
        }
        times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%s\t%.1f\t%" PRIu64 "\n", name, times[times.size() / 10] / static_cast<double>(count), checksum);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    measure("C++, bulk calls", arguments[1], std::stoul(arguments[2]), true);
    measure("C++, one call per agent", arguments[1], std::stoul(arguments[2]), false);
}
