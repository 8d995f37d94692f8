// The gatehouse scene from C++. Its argument is the path of trees/gatehouse.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "temperament.hpp"

namespace {

const TmEntity stranger = 100;
const int frames_per_action = 6;

void must(TmStatus status) {
    if (status == TM_OK) return;
    std::fprintf(stderr, "%s\n", tm_last_error());
    std::exit(1);
}

class Gatehouse {
public:
    explicit Gatehouse(const char *project) : definitions(temperament::load(project)) {
        must(definitions ? TM_OK : TM_ERROR_PROJECT);
        crowd = temperament::make_crowd(definitions, 7);
        must(tm_entity_add(crowd.get(), stranger, "stranger"));
        must(tm_agent_spawn(crowd.get(), find(TM_NAME_CHARACTER, "veteran"), &guards[0]));
        must(tm_agent_spawn(crowd.get(), find(TM_NAME_CHARACTER, "recruit"), &guards[1]));
        const TmPosition post = {0, 0, 0};
        const TmValue winch = temperament::position({6, 2, 0});
        for (TmAgent guard : guards) {
            must(tm_agent_set_position(crowd.get(), guard, &post));
            must(tm_agent_set(crowd.get(), guard, find(TM_NAME_KEY, "winch"), &winch));
            must(tm_agent_set_game_routes(crowd.get(), guard, true));
            must(tm_agent_watch_emotions(crowd.get(), guard, 0.3f));
        }
    }

    void play() {
        for (frame = 1; frame <= 48; frame++) {
            must(tm_crowd_advance(crowd.get(), 0.25));
            report();
            must(tm_crowd_think(crowd.get()));
            TmCommands commands;
            must(tm_crowd_take_commands(crowd.get(), &commands));
            for (const TmCommand *command : commands) carry_out(*command);
            if (frame == 24) save_and_load();
        }
    }

private:
    struct Run {
        TmTicket ticket;
        int ends;
    };

    temperament::Definitions definitions;
    temperament::Crowd crowd;
    TmAgent guards[2] = {};
    std::vector<Run> running;
    int frame = 0;

    TmId find(TmNameKind kind, const char *name) const {
        TmId id;
        must(tm_definitions_find(definitions.get(), kind, name, &id));
        return id;
    }

    std::string name(TmNameKind kind, TmId id) const {
        std::string text;
        must(temperament::read_text(text, tm_definitions_name, definitions.get(), kind, id));
        return text;
    }

    template <typename Test>
    void forget_runs(Test test) {
        running.erase(std::remove_if(running.begin(), running.end(), test), running.end());
    }

    void report() {
        for (const Run &run : running) {
            if (run.ends == frame) must(tm_action_finish(crowd.get(), &run.ticket, true, nullptr));
        }
        forget_runs([&](const Run &run) { return run.ends == frame; });
        if (frame == 4) must(tm_crowd_notify(crowd.get(), guards, 2, find(TM_NAME_EVENT, "spotted"), &stranger, nullptr, 0));
        if (frame == 12) {
            const TmValue how_badly = temperament::number(0.8f);
            must(tm_crowd_notify(crowd.get(), guards, 2, find(TM_NAME_EVENT, "threatened"), nullptr, &how_badly, 1));
        }
        if (frame == 16) {
            float shakes[2];
            must(tm_crowd_get_numbers(crowd.get(), find(TM_NAME_KEY, "hand_shake"), guards, shakes, 2));
            std::printf("%d ada shakes %.3f\n%d bo shakes %.3f\n", frame, shakes[0], frame, shakes[1]);
        }
        if (frame == 44) must(tm_agent_remove(crowd.get(), guards[1]));
    }

    // It changes nothing that follows.
    void save_and_load() {
        TmBytes save;
        must(tm_crowd_save(crowd.get(), &save));
        TmCrowd *loaded;
        must(tm_crowd_load(definitions.get(), save.bytes, save.size, &loaded));
        crowd.reset(loaded);
    }

    void carry_out(const TmCommand &command) {
        static const char *const reasons[] = {"", "preempted", "exit", "timeout", "removed"};
        switch (command.kind) {
        case TM_COMMAND_START:
            print_action("start", command);
            running.push_back({command.ticket, frame + frames_per_action});
            break;
        case TM_COMMAND_STOP:
            print_who(command);
            std::printf("stop %s %s\n", name(TM_NAME_ACTION, command.id).c_str(),
                        reasons[command.reason <= TM_STOP_REMOVED ? command.reason : 0]);
            forget_runs([&](const Run &run) { return run.ticket == command.ticket; });
            break;
        case TM_COMMAND_UPDATE:
            print_action("update", command);
            break;
        case TM_COMMAND_INSTANT:
            print_action("do", command);
            break;
        case TM_COMMAND_TACTIC:
            print_who(command);
            std::printf("tactic %s\n", name(TM_NAME_TACTIC, command.id).c_str());
            break;
        case TM_COMMAND_CHANGED:
            print_who(command);
            std::printf("feels %s %.2f to %.2f\n", name(TM_NAME_KEY, command.id).c_str(), command.previous_value,
                        command.value);
            break;
        case TM_COMMAND_ROUTE_REQUEST: {
            print_who(command);
            std::printf("asks the way to %g,%g\n", command.to.x, command.to.y);
            // This game's navmesh goes round one corner.
            const TmPosition points[] = {command.from, {command.to.x, command.from.y, 0}, command.to};
            must(tm_agent_answer_route(crowd.get(), command.agent, &command.from, &command.to, 8, points, 3));
            break;
        }
        default:
            break;
        }
    }

    void print_who(const TmCommand &command) const {
        std::printf("%d %s ", frame, command.agent == guards[0] ? "ada" : "bo");
    }

    void print_action(const char *verb, const TmCommand &command) const {
        print_who(command);
        std::printf("%s %s", verb, name(TM_NAME_ACTION, command.id).c_str());
        for (uint32_t index = 0; index < command.argument_count; index++) {
            const char *parameter = command.arguments[index].name;
            const TmValue &value = command.arguments[index].value;
            if (value.kind == TM_VALUE_NUMBER) std::printf(" %s=%.2f", parameter, value.number);
            if (value.kind == TM_VALUE_TEXT) std::printf(" %s=%s", parameter, value.text);
            if (value.kind == TM_VALUE_ENTITY) std::printf(" %s=#%s", parameter, std::to_string(value.entity).c_str());
        }
        for (uint32_t index = 0; index < command.route_count; index++) {
            std::printf(" >%g,%g", command.route[index].x, command.route[index].y);
        }
        std::printf("\n");
    }
};

}  // namespace

int main(int count, char **arguments) {
    if (count != 2) {
        std::fprintf(stderr, "usage: gatehouse PROJECT\n");
        return 2;
    }
    Gatehouse(arguments[1]).play();
    return tm_live_handles() == 0 ? 0 : 1;
}
