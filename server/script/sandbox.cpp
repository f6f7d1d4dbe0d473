#include "server/script/sandbox.hpp"

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#include "server/script/traceback.hpp"

namespace tumble::server::lua {
namespace {

/// The number of instructions between two checks of the limits.
constexpr int check_interval = 500;

/// Allocating or collecting this many bytes is charged as one instruction.
constexpr std::size_t bytes_per_instruction = 32;

/// An upper bound on the bytes of a string's header.
constexpr std::size_t string_overhead = 64;

// Each limit is identified by its unit, as an error message shows it.
constexpr std::string_view instruction_limit = "instructions";
constexpr std::string_view time_limit = "ms";
constexpr std::string_view memory_limit = "bytes of memory";
constexpr std::string_view string_limit = "bytes in a string";

}  // namespace

Sandbox::Sandbox(const ScriptLimits& limits, ThreadClock clock) : limits_(limits), clock_(std::move(clock)) {
    state_ = lua_newstate(allocate, this);
    if (state_ == nullptr) throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(state_)) = this;
}

Sandbox::~Sandbox() { lua_close(std::exchange(state_, nullptr)); }

/// An allocator cannot raise an error, and a failed allocation has no line number. So this lets a script use up to
/// twice its limit, and has the hook check the limits before the next instruction.
void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    Sandbox& sandbox = *static_cast<Sandbox*>(self);
    // For a new block, Lua passes the type in place of a size.
    const bool is_string = block == nullptr && old_size == LUA_TSTRING;
    const std::size_t others = sandbox.bytes_used_ - (block == nullptr ? 0 : old_size);
    if (size == 0) {
        sandbox.bytes_used_ = others;
        std::free(block);
        return nullptr;
    }
    const std::size_t hard_limit = 2 * std::size_t{sandbox.limits_.bytes};
    const bool charged = sandbox.metered_ && size > sandbox.bytes_used_ - others;
    const bool fits = !charged || size <= hard_limit - std::min(others, hard_limit);
    if (charged && sandbox.state_ != nullptr) {
        sandbox.instructions_left_ -= static_cast<std::int64_t>(std::min(size, hard_limit) / bytes_per_instruction);
        if (is_string && size > max_string_bytes + string_overhead) sandbox.exceeded_ = string_limit;
        if (!fits) sandbox.exceeded_ = memory_limit;
        if (sandbox.over_limit() || sandbox.instructions_left_ < 0 || others + size > sandbox.limits_.bytes)
            sandbox.hook_every(1);
    }
    void* moved = fits ? std::realloc(block, size) : nullptr;
    if (moved != nullptr) sandbox.bytes_used_ = others + size;
    return moved;
}

std::int64_t Sandbox::instruction_budget() const { return std::llround(budget_scale_ * limits_.instructions); }

void Sandbox::reset_budget(double scale) {
    budget_scale_ = scale;
    instructions_left_ = instruction_budget();
    next_clock_check_ = instructions_left_ - check_interval;
    first_clock_reading_.reset();
    milliseconds_used_ = 0;
    exceeded_ = {};
    hook_every(check_interval);
}

void Sandbox::add_to_budget(std::int64_t instructions) {
    instructions_left_ += instructions;
    next_clock_check_ += instructions;
}

double Sandbox::budget_used() const {
    return std::max(static_cast<double>(instruction_budget() - instructions_left_) / limits_.instructions,
                    milliseconds_used_ / limits_.milliseconds);
}

bool Sandbox::over_memory_limit() const { return exceeded_ == memory_limit; }

void Sandbox::collect() {
    metered_ = false;
    lua_gc(state_, LUA_GCCOLLECT);
    metered_ = true;
    full_ = bytes_used_ > limits_.bytes;
}

void Sandbox::on_count(lua_State* state, lua_Debug* /*frame*/) {
    const int count = lua_gethookcount(state);
    of(state).spend(static_cast<std::size_t>(count));
    if (count != check_interval) of(state).hook_every(check_interval);
}

void Sandbox::spend(std::size_t instructions) {
    instructions_left_ -= static_cast<std::int64_t>(std::min<std::uint64_t>(instructions, std::uint64_t{1} << 40));
    if (!over_limit()) exceeded_ = find_exceeded_limit();
    if (!over_limit()) return;
    // From here on every instruction raises the error again, so pcall cannot keep a loop going.
    hook_every(1);
    raise(state_, describe(exceeded_));
}

std::string_view Sandbox::find_exceeded_limit() {
    if (bytes_used_ > limits_.bytes) {
        if (full_) return memory_limit;
        // The script is charged for this full collection, so that it cannot cause many.
        instructions_left_ -= static_cast<std::int64_t>(bytes_used_ / (2 * bytes_per_instruction));
        lua_gc(state_, LUA_GCCOLLECT);
        if (bytes_used_ > limits_.bytes) return memory_limit;
    }
    if (instructions_left_ < 0) return instruction_limit;
    if (instructions_left_ > next_clock_check_ || !clock_) return {};
    next_clock_check_ = instructions_left_ - check_interval;
    const std::chrono::nanoseconds now = clock_();
    if (!first_clock_reading_) first_clock_reading_ = now;
    milliseconds_used_ = std::chrono::duration<double, std::milli>(now - *first_clock_reading_).count();
    return milliseconds_used_ > budget_scale_ * limits_.milliseconds ? time_limit : std::string_view();
}

std::string Sandbox::describe(std::string_view exceeded) const {
    std::int64_t limit = max_string_bytes;
    if (exceeded == instruction_limit) limit = instruction_budget();
    if (exceeded == time_limit) limit = std::llround(budget_scale_ * limits_.milliseconds);
    if (exceeded == memory_limit) limit = limits_.bytes;
    return "over the limit of " + std::to_string(limit) + ' ' + std::string(exceeded);
}

/// The message handler, which adds the script's file and line. It must run no Lua code, because hooks are off while
/// an error that a hook raised is handled.
int Sandbox::locate_error(lua_State* state) {
    std::string message = lua_isstring(state, 1) != 0 ? std::string(text_at(state, 1))
                                                      : std::string("raised a ") + luaL_typename(state, 1) + " value";
    push_text(state, describe_error(state, std::move(message)));
    return 1;
}

Result<void> Sandbox::run(const std::function<void(lua_State*)>& body) {
    lua_pushcfunction(state_, locate_error);
    lua_pushcfunction(state_, [](lua_State* state) {
        const auto& work = *static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(state, 1));
        lua_settop(state, 0);
        work(state);
        return 0;
    });
    lua_pushlightuserdata(state_, const_cast<void*>(static_cast<const void*>(&body)));
    const int status = lua_pcall(state_, 1, 0, 1);
    Result<void> result;
    if (status == LUA_ERRMEM) {
        result = fail(describe(exceeded_ = memory_limit));
    } else if (status != LUA_OK) {
        result = fail(lua_type(state_, -1) == LUA_TSTRING ? std::string(text_at(state_, -1)) : "a native call failed");
    }
    lua_settop(state_, 0);
    key_indexes.clear(state_);
    return result;
}

Result<void> Sandbox::run_unmetered(const std::function<void(lua_State*)>& body) {
    metered_ = false;
    Result<void> result = run(body);
    metered_ = true;
    return result;
}

void raise(lua_State* state, std::string_view message) {
    push_text(state, message);
    lua_error(state);
    std::abort();
}

std::string_view text_at(lua_State* state, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(state, index, &size);
    return {text, size};
}

void push_weak_keyed_table(lua_State* state) {
    lua_newtable(state);
    lua_newtable(state);
    lua_pushstring(state, "k");
    lua_setfield(state, -2, "__mode");
    lua_setmetatable(state, -2);
}

void load_chunk(lua_State* state, std::string_view source, const std::string& name) {
    if (luaL_loadbufferx(state, source.data(), source.size(), ('@' + name).c_str(), "t") != LUA_OK) lua_error(state);
}

void run_prelude(lua_State* state, std::string_view source, std::span<const luaL_Reg> natives, void* context) {
    load_chunk(state, source, std::string(prelude_name));
    lua_newtable(state);
    for (const luaL_Reg& native : natives) {
        lua_pushlightuserdata(state, context);
        lua_pushcclosure(state, native.func, 1);
        lua_setfield(state, -2, native.name);
    }
    lua_call(state, 1, 1);
}

}  // namespace tumble::server::lua
