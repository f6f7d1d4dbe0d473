#include "server/control/exact_math.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "server/physics/math/functions.hpp"
#include "server/script/sandbox.hpp"
#include "server/script/scanner.hpp"

namespace tumble::server::lua {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinite = std::numeric_limits<double>::infinity();

physics::SineCosine sine_cosine_of(double angle) {
    if (!std::isfinite(angle)) return {not_a_number, not_a_number};
    return physics::sine_cosine(std::fmod(angle, 2 * std::numbers::pi));
}

double arc_tangent_of(double y, double x) {
    if (std::isnan(y) || std::isnan(x)) return not_a_number;
    if (std::isinf(y) && std::isinf(x)) return physics::arc_tangent(std::copysign(1, y), std::copysign(1, x));
    return physics::arc_tangent(y, x);
}

double exponential_of(double x) {
    if (std::isnan(x)) return not_a_number;
    return x > 710 ? infinite : physics::exponential(x);
}

double logarithm_of(double x) {
    if (x == 0) return -infinite;
    if (x < 0 || std::isnan(x)) return not_a_number;
    if (std::isinf(x)) return infinite;
    int doublings = 0;
    double rest = std::frexp(x, &doublings);
    if (rest < std::numbers::sqrt2 / 2) rest *= 2, --doublings;
    // ln r = 2 atanh((r - 1) / (r + 1)), whose series is short for r near 1.
    const double ratio = (rest - 1) / (rest + 1);
    double sum = 0;
    for (int term = 21; term > 0; term -= 2) sum = 1.0 / term + ratio * ratio * sum;
    return 2 * ratio * sum + doublings * std::numbers::ln2;
}

double power_of(double base, double exponent) {
    if (exponent == 0.5) return std::sqrt(base);
    if (exponent != std::floor(exponent) || std::abs(exponent) >= 0x1p53)
        return base == 1 ? 1 : exponential_of(exponent * logarithm_of(base));
    double product = 1;
    for (auto bits = static_cast<std::uint64_t>(std::abs(exponent)); bits != 0; bits >>= 1, base *= base) {
        if ((bits & 1) != 0) product *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

/// A whole power of the base gives a whole number.
double logarithm_in(double base, double x) {
    const double found = logarithm_of(x) / logarithm_of(base), whole = std::round(found);
    return std::isfinite(whole) && power_of(base, whole) == x ? whole : found;
}

double other_leg(double x) { return std::sqrt((1 - x) * (1 + x)); }

int push_real(lua_State* state, double value) {
    lua_pushnumber(state, value);
    return 1;
}

template <auto Function>
int of_one_number(lua_State* state) {
    return push_real(state, Function(luaL_checknumber(state, 1)));
}

double sine_of(double x) { return sine_cosine_of(x).sine; }
double cosine_of(double x) { return sine_cosine_of(x).cosine; }
double tangent_of(double x) { return sine_of(x) / cosine_of(x); }
double arc_sine_of(double x) { return arc_tangent_of(x, other_leg(x)); }
double arc_cosine_of(double x) { return arc_tangent_of(other_leg(x), x); }

int math_atan(lua_State* state) {
    return push_real(state, arc_tangent_of(luaL_checknumber(state, 1), luaL_optnumber(state, 2, 1)));
}

int math_log(lua_State* state) {
    const double x = luaL_checknumber(state, 1);
    return push_real(state, lua_isnoneornil(state, 2) ? logarithm_of(x) : logarithm_in(luaL_checknumber(state, 2), x));
}

double operand_at(lua_State* state, int index) {
    int is_number = 0;
    const double value = lua_tonumberx(state, index, &is_number);
    if (is_number == 0)
        raise(state, std::string("attempt to perform arithmetic on a ") + luaL_typename(state, index) + " value");
    return value;
}

/// `nil ^ b` notes the exponent and gives false, and the very next instruction is `a ^ false`.
int power_step(lua_State* state) {
    thread_local double exponent = 0;
    if (lua_isboolean(state, 2)) return push_real(state, power_of(operand_at(state, 1), exponent));
    exponent = operand_at(state, 2);
    lua_pushboolean(state, 0);
    return 1;
}

}  // namespace

std::span<const luaL_Reg> exact_math() {
    static constexpr std::array<luaL_Reg, 8> functions{{{"sin", of_one_number<sine_of>},
                                                        {"cos", of_one_number<cosine_of>},
                                                        {"tan", of_one_number<tangent_of>},
                                                        {"asin", of_one_number<arc_sine_of>},
                                                        {"acos", of_one_number<arc_cosine_of>},
                                                        {"exp", of_one_number<exponential_of>},
                                                        {"atan", math_atan},
                                                        {"log", math_log}}};
    return functions;
}

std::string with_exact_powers(std::string_view source) {
    std::string rewritten;
    std::size_t copied = 0;
    Scanner scanner(source);
    while (const std::optional<std::string_view> word = scanner.next_word()) {
        if (*word != "^") continue;
        const std::size_t end = source.size() - scanner.rest().size();
        rewritten.append(source.substr(copied, end - copied)).append("nil^");
        copied = end;
    }
    return rewritten.append(source.substr(copied));
}

void open_exact_powers(lua_State* state) {
    lua_pushnil(state);
    lua_pushboolean(state, 0);
    for (int kinds = 2; kinds > 0; --kinds) {
        lua_createtable(state, 0, 2);
        lua_pushcfunction(state, power_step);
        lua_setfield(state, -2, "__pow");
        lua_pushboolean(state, 0);
        lua_setfield(state, -2, "__metatable");
        lua_setmetatable(state, -2);
        lua_pop(state, 1);
    }
}

}  // namespace tumble::server::lua
