#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <lua.hpp>

#include "protocol/message/basics.hpp"
#include "server/rules/setup.hpp"

namespace tumble::server::lua {

/// Comparing or reading a string is one instruction however long it is, so its length is bounded.
inline constexpr std::size_t max_string_bytes = 256 << 10;

/// A Lua state with no way out, and with limits on its work and its memory. Work is counted in instructions, and native
/// functions are charged in the same coin. Lua is built as C++, so its errors run destructors.
class Sandbox {
public:
    /// `script` is the name that errors are located in.
    Sandbox(std::string script, const ScriptLimits& limits, ThreadClock clock);
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    static Sandbox& of(lua_State* state) { return **static_cast<Sandbox**>(lua_getextraspace(state)); }

    /// Gives the runs that follow `shares` times the limits of one call.
    void refill(int shares = 1);
    void grant(std::int64_t instructions);

    /// Catches whatever `body` raises, and names the script's line in the error if it was running.
    Result<void> run(const std::function<void(lua_State*)>& body);

    /// Whether the last run met a limit.
    [[nodiscard]] bool overran() const { return !breach_.empty(); }

    /// Raises an error once a limit is met.
    void spend(std::size_t instructions);

    [[nodiscard]] const ScriptLimits& limits() const { return limits_; }

    std::uint64_t random_state = 0;

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    static void on_count(lua_State* state, lua_Debug* frame);
    static int locate_error(lua_State* state);

    void hook_every(int instructions) { lua_sethook(state_, on_count, LUA_MASKCOUNT, instructions); }
    std::string_view find_breach();
    [[nodiscard]] std::string describe(std::string_view breach) const;

    std::string script_;
    ScriptLimits limits_;
    ThreadClock clock_;
    std::size_t used_ = 0;  ///< Bytes.
    int shares_ = 1;
    std::int64_t left_ = 0;
    std::int64_t next_look_ = 0;  ///< The clock is read when `left_` falls to this, so a short call never reads it.
    std::optional<std::chrono::nanoseconds> first_look_;
    std::string_view breach_;  ///< The limit that was met. It stands until the next refill.
    lua_State* state_ = nullptr;
};

/// Lua adds no location. The sandbox does.
[[noreturn]] void raise(lua_State* state, std::string_view message);

/// Raises an error unless that argument is a string.
std::string_view text_at(lua_State* state, int index);

inline void push_text(lua_State* state, std::string_view text) { lua_pushlstring(state, text.data(), text.size()); }

/// Pushes a chunk. It must be text, as bytecode is not checked.
void load_chunk(lua_State* state, std::string_view source, const std::string& name);

/// Runs one of our own chunks, with a table of these functions as its argument. Its result is left on the stack.
void run_prelude(lua_State* state, std::string_view source, std::span<const luaL_Reg> natives, void* context = nullptr);

}  // namespace tumble::server::lua
