#include "server/rules/lua/sandbox.hpp"

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

namespace tumble::server::lua {
namespace {

/// Instructions between two looks at the limits.
constexpr int look_interval = 500;

/// What counts as one instruction, of memory that is allocated or collected.
constexpr std::size_t bytes_per_instruction = 32;

/// Covers a string's header.
constexpr std::size_t string_overhead = 64;

constexpr std::string_view prelude_name = "prelude";

// Each limit, as docs/rules.md calls it.
constexpr std::string_view of_instructions = "instructions";
constexpr std::string_view of_time = "ms";
constexpr std::string_view of_memory = "bytes of memory";
constexpr std::string_view of_strings = "bytes in a string";

}  // namespace

Sandbox::Sandbox(std::string script, const ScriptLimits& limits, ThreadClock clock)
    : script_(std::move(script)), limits_(limits), clock_(std::move(clock)) {
    state_ = lua_newstate(allocate, this);
    if (state_ == nullptr) throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(state_)) = this;
}

Sandbox::~Sandbox() { lua_close(std::exchange(state_, nullptr)); }

/// It cannot raise an error, and a refusal has no line. So it lets a script go over its limit, by as much again at
/// most, and has the hook look before the next instruction.
void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    Sandbox& box = *static_cast<Sandbox*>(self);
    // For a new block, Lua passes the type in place of a size.
    const bool is_string = block == nullptr && old_size == LUA_TSTRING;
    const std::size_t others = box.used_ - (block == nullptr ? 0 : old_size);
    if (size == 0) {
        box.used_ = others;
        std::free(block);
        return nullptr;
    }
    const std::size_t most = 2 * std::size_t{box.limits_.bytes};
    const bool fits = size <= most - others;
    if (others + size > box.used_ && box.state_ != nullptr) {
        box.left_ -= static_cast<std::int64_t>(std::min(size, most) / bytes_per_instruction);
        if (is_string && size > max_string_bytes + string_overhead) box.breach_ = of_strings;
        if (!fits) box.breach_ = of_memory;
        if (box.overran() || box.left_ < 0 || others + size > box.limits_.bytes) box.hook_every(1);
    }
    void* moved = fits ? std::realloc(block, size) : nullptr;
    if (moved != nullptr) box.used_ = others + size;
    return moved;
}

void Sandbox::refill(int shares) {
    shares_ = shares;
    left_ = std::int64_t{shares} * limits_.instructions;
    next_look_ = left_ - look_interval;
    first_look_.reset();
    breach_ = {};
    hook_every(look_interval);
}

void Sandbox::grant(std::int64_t instructions) {
    left_ += instructions;
    next_look_ += instructions;
}

void Sandbox::on_count(lua_State* state, lua_Debug* /*frame*/) {
    const int count = lua_gethookcount(state);
    of(state).spend(static_cast<std::size_t>(count));
    if (count != look_interval) of(state).hook_every(look_interval);
}

void Sandbox::spend(std::size_t instructions) {
    left_ -= static_cast<std::int64_t>(std::min<std::size_t>(instructions, std::size_t{1} << 40));
    if (!overran()) breach_ = find_breach();
    if (!overran()) return;
    // From here on every instruction raises it again, so pcall cannot keep a loop going.
    hook_every(1);
    raise(state_, describe(breach_));
}

std::string_view Sandbox::find_breach() {
    if (used_ > limits_.bytes) {
        // This is a whole collection, and it is paid for, so that no script can cause many.
        left_ -= static_cast<std::int64_t>(used_ / (2 * bytes_per_instruction));
        lua_gc(state_, LUA_GCCOLLECT);
        if (used_ > limits_.bytes) return of_memory;
    }
    if (left_ < 0) return of_instructions;
    if (left_ > next_look_ || !clock_) return {};
    next_look_ = left_ - look_interval;
    const std::chrono::nanoseconds now = clock_();
    if (!first_look_) first_look_ = now;
    const std::chrono::duration<double, std::milli> taken = now - *first_look_;
    return taken.count() > shares_ * limits_.milliseconds ? of_time : std::string_view();
}

std::string Sandbox::describe(std::string_view breach) const {
    std::int64_t limit = max_string_bytes;
    if (breach == of_instructions) limit = std::int64_t{shares_} * limits_.instructions;
    if (breach == of_time) limit = std::llround(shares_ * limits_.milliseconds);
    if (breach == of_memory) limit = limits_.bytes;
    return "over the limit of " + std::to_string(limit) + ' ' + std::string(breach);
}

/// Runs where the error was raised. It must run no script, as Lua calls no hook for an error that came from one.
int Sandbox::locate_error(lua_State* state) {
    constexpr int deepest = 32;
    std::string message = lua_isstring(state, 1) != 0 ? std::string(text_at(state, 1))
                                                      : std::string("raised a ") + luaL_typename(state, 1) + " value";
    if (const std::size_t end = message.find(": "); message.starts_with(prelude_name) && end != message.npos) {
        message.erase(0, end + 2);
    }
    const std::string& script = of(state).script_;
    lua_Debug frame{};
    for (int level = 1; level < deepest && lua_getstack(state, level, &frame) != 0; ++level) {
        lua_getinfo(state, "Sl", &frame);
        if (frame.source + 1 != script) continue;
        const std::string file = frame.short_src + std::string(":");
        if (!message.starts_with(file)) message.insert(0, file + std::to_string(frame.currentline) + ": ");
        break;
    }
    push_text(state, message);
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
        result = fail(describe(breach_ = of_memory));
    } else if (status != LUA_OK) {
        result = fail(lua_type(state_, -1) == LUA_TSTRING ? std::string(text_at(state_, -1)) : "a native call failed");
    }
    lua_settop(state_, 0);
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
