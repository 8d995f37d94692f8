// Ownership, values and texts for C++11 and later. It throws nothing, so it also suits engines without exceptions.
#ifndef TEMPERAMENT_HPP
#define TEMPERAMENT_HPP

#include <cstring>
#include <memory>
#include <string>

#include "temperament.h"

namespace temperament {

struct Free {
    void operator()(TmDefinitions *definitions) const { tm_definitions_free(definitions); }
    void operator()(TmCrowd *crowd) const { tm_crowd_free(crowd); }
};

using Definitions = std::unique_ptr<TmDefinitions, Free>;
using Crowd = std::unique_ptr<TmCrowd, Free>;

// Null if the project has faults; tm_last_error() lists them.
inline Definitions load(const char *path) {
    TmDefinitions *definitions = nullptr;
    tm_definitions_load(path, &definitions);
    return Definitions(definitions);
}

// Null if `definitions` is.
inline Crowd make_crowd(const Definitions &definitions, uint64_t seed) {
    TmCrowd *crowd = nullptr;
    tm_crowd_new(definitions.get(), seed, &crowd);
    return Crowd(crowd);
}

inline TmValue number(float number) { return {TM_VALUE_NUMBER, number, 0, {}, 0, nullptr, nullptr}; }
inline TmValue condition(bool holds) { return {TM_VALUE_BOOL, holds ? 1.0f : 0.0f, 0, {}, 0, nullptr, nullptr}; }
inline TmValue entity(TmEntity id) { return {TM_VALUE_ENTITY, 0, id, {}, 0, nullptr, nullptr}; }
inline TmValue position(TmPosition point) { return {TM_VALUE_POSITION, 0, 0, point, 0, nullptr, nullptr}; }

// These two point at your memory, which must outlive the call that takes the value.
inline TmValue entities(const TmEntity *ids, uint32_t count) { return {TM_VALUE_ENTITIES, 0, 0, {}, count, nullptr, ids}; }
inline TmValue text(const char *utf8) {
    return {TM_VALUE_TEXT, 0, 0, {}, utf8 ? static_cast<uint32_t>(std::strlen(utf8)) : 0, utf8, nullptr};
}

// Calls a function that ends in `char *buffer, size_t capacity, size_t *out_size` with enough room:
//     read_text(why, tm_agent_explain, crowd, agent)
template <typename Function, typename... Leading>
TmStatus read_text(std::string &out, Function function, Leading... leading) {
    size_t size = out.capacity() + 1;
    TmStatus status;
    do {
        out.resize(size);
        status = function(leading..., &out[0], out.size(), &size);
    } while (status == TM_ERROR_SHORT_BUFFER);
    out.resize(status == TM_OK ? size - 1 : 0);
    return status;
}

}  // namespace temperament

// For `for (const TmCommand *command : commands)`.
inline const TmCommand *const *begin(const TmCommands &commands) { return commands.items; }
inline const TmCommand *const *end(const TmCommands &commands) { return commands.items + commands.count; }

inline bool operator==(TmTicket left, TmTicket right) { return left.agent == right.agent && left.serial == right.serial; }
inline bool operator!=(TmTicket left, TmTicket right) { return !(left == right); }

#endif  // TEMPERAMENT_HPP
