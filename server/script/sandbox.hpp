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
#include "server/script/key_indexes.hpp"
#include "server/script/limits.hpp"

namespace tumble::server::lua {

/// Comparing or reading a string is one instruction however long it is, so its length is bounded.
inline constexpr std::size_t max_string_bytes = 256 << 10;

/// A Lua state with no access to the system, and with limits on its work and its memory. Work is counted in
/// instructions, and so is the work of native functions. Lua is built as C++, so its errors run destructors.
class Sandbox {
public:
    Sandbox(const ScriptLimits& limits, ThreadClock clock);
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    static Sandbox& of(lua_State* state) { return **static_cast<Sandbox**>(lua_getextraspace(state)); }

    /// Gives the following runs, together, `scale` times the instructions and the time of one call.
    void reset_budget(double scale = 1);
    void add_to_budget(std::int64_t instructions);
    /// The share of one call's instructions or time, whichever is greater, that was used since the budget was reset.
    [[nodiscard]] double budget_used() const;

    /// Runs `body` in protected mode. If the script was running, an error has its line and a traceback.
    Result<void> run(const std::function<void(lua_State*)>& body);
    /// Like run(), but with no limits. `body` must run none of the script's code.
    Result<void> run_unmetered(const std::function<void(lua_State*)>& body);

    /// Garbage included.
    [[nodiscard]] std::size_t bytes_used() const { return bytes_used_; }
    /// Collects all garbage, and finds out whether the script is full().
    void collect();
    /// Whether the live memory was over the limit at the last collect(). While it is, a run that is over the limit
    /// fails without a collection of its own, so that many runs cannot take long.
    [[nodiscard]] bool full() const { return full_; }

    /// Whether a limit was exceeded since the budget was last reset.
    [[nodiscard]] bool over_limit() const { return !exceeded_.empty(); }
    [[nodiscard]] bool over_memory_limit() const;

    /// Charges for native work. Raises an error if any limit is exceeded.
    void spend(std::size_t instructions);
    /// Call it when a script's function returns. One that ends in `return pcall(...)` can swallow a limit's error,
    /// since no instruction is left to raise it again.
    void raise_if_over_limit() {
        if (over_limit()) spend(0);
    }

    [[nodiscard]] const ScriptLimits& limits() const { return limits_; }

    std::uint64_t random_state = 0;
    KeyIndexes key_indexes;

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
    static void on_count(lua_State* state, lua_Debug* frame);
    static int locate_error(lua_State* state);

    void hook_every(int instructions) { lua_sethook(state_, on_count, LUA_MASKCOUNT, instructions); }
    [[nodiscard]] std::int64_t instruction_budget() const;
    std::string_view find_exceeded_limit();
    [[nodiscard]] std::string describe(std::string_view exceeded) const;

    ScriptLimits limits_;
    ThreadClock clock_;
    std::size_t bytes_used_ = 0;
    bool metered_ = true;
    bool full_ = false;
    double budget_scale_ = 1;
    std::int64_t instructions_left_ = 0;
    /// The clock is read when `instructions_left_` falls to this, so a short call never reads it.
    std::int64_t next_clock_check_ = 0;
    std::optional<std::chrono::nanoseconds> first_clock_reading_;
    double milliseconds_used_ = 0;  ///< As of the last reading of the clock.
    std::string_view exceeded_;     ///< The limit that was exceeded, if any. Only reset_budget() clears it.
    lua_State* state_ = nullptr;
};

/// Raises a Lua error. Sandbox::run() adds the file and line.
[[noreturn]] void raise(lua_State* state, std::string_view message);

/// Raises an error unless the value at `index` is a string, or a number, which is converted in place.
std::string_view text_at(lua_State* state, int index);

inline void push_text(lua_State* state, std::string_view text) { lua_pushlstring(state, text.data(), text.size()); }

/// Pushes an empty table that does not keep its keys from being collected.
void push_weak_keyed_table(lua_State* state);

/// Compiles and pushes a chunk. Bytecode is refused, because Lua does not verify it.
void load_chunk(lua_State* state, std::string_view source, const std::string& name);

/// Runs a built-in chunk with a table of `natives` as its argument, and leaves its result on the stack. Each native
/// function gets `context` as its upvalue.
void run_prelude(lua_State* state, std::string_view source, std::span<const luaL_Reg> natives, void* context = nullptr);

}  // namespace tumble::server::lua
