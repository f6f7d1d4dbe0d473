#include <cmath>

#include <gmock/gmock.h>

#include "server/control/script_control.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

using testing::HasSubstr;

/// Runs a control script on one player's ball.
class ControlScript : public testing::Test {
protected:
    /// Returns the error, if any.
    std::string load(const std::string& source, const std::map<std::string, std::string>& modules = {}) {
        Result<Control> loaded = lua::load_control("move.lua", source, modules, lua::ControlSide::Server);
        if (loaded) control_ = std::move(*loaded);
        return loaded ? "" : loaded.error().message;
    }

    /// Returns the refusal, if any.
    std::string tick() {
        TickInput input{{player, body_}};
        sim_->apply_input({&input, 1}, {}, {}, control_);
        for (const ControlLogLine& line : sim_->input().log()) logged += line.text + '\n';
        sim_->step(workers_);
        return input.refusal;
    }

    /// Runs those statements as the whole of `control`, after the suspension for any earlier failure.
    std::string run_once(const std::string& statements) {
        EXPECT_EQ(load("function control(body, input, memory) " + statements + "\nend"), "");
        for (int waited = 0; waited < 60; ++waited) sim_->step(workers_);
        return tick();
    }

    double value_of(const std::string& expression) {
        EXPECT_EQ(run_once("memory.x = " + expression), "") << expression;
        return memory().at("x").value;
    }

    [[nodiscard]] const Memory& memory() const { return sim_->memory(body_); }

    std::string logged;

private:
    static constexpr PlayerId player{1};
    physics::Workers workers_;
    std::unique_ptr<Simulation> sim_ = Simulation::create({.world = {.gravity = {}}}).value();
    BodyId body_ = sim_->apply(Spawn{{.shape = Sphere{0.5}}}, player).body;
    Control control_;
};

TEST_F(ControlScript, ItsMathAgreesWithTheCLibrarys) {
    const auto expect = [&](const std::string& expression, double wanted) {
        EXPECT_NEAR(value_of(expression), wanted, 2e-12 * std::max(std::abs(wanted), 1.0)) << expression;
    };
    for (const double x : {-100.25, -3.0, -0.875, -0.125, 0.0, 0.5, 1.0, 2.75, 40.5}) {
        const std::string text = '(' + std::to_string(x) + ')';
        expect("math.sin" + text, std::sin(x));
        expect("math.cos" + text, std::cos(x));
        expect("math.tan" + text, std::tan(x));
        expect("math.exp" + text, std::exp(x));
        expect("math.atan" + text, std::atan(x));
        expect("math.atan(2, " + text + ')', std::atan2(2, x));
        expect("1.5 ^ " + text, std::pow(1.5, x));
        if (x > 0) expect("math.log" + text, std::log(x));
        if (std::abs(x) > 1) continue;
        expect("math.asin" + text, std::asin(x));
        expect("math.acos" + text, std::acos(x));
    }
    EXPECT_EQ(value_of("math.log(1000, 10) + math.log(8, 2)"), 6);
    EXPECT_EQ(value_of("math.exp(1e9) == math.huge and math.log(0) == -math.huge and math.asin(2) ~= math.asin(2)"), 1);
}

TEST_F(ControlScript, APowerKeepsItsPrecedenceAndLeavesStringsAlone) {
    EXPECT_EQ(value_of("-2 ^ 2"), -4);
    EXPECT_EQ(value_of("2^3^2"), 512);
    EXPECT_EQ(value_of("3 * 2 ^ -1 + (-2) ^ 3"), -6.5);
    EXPECT_EQ(value_of("(2 ^ 2) ^ (9 ^ 0.5) -- 2 ^ nothing"), 64);
    EXPECT_EQ(value_of("'4' ^ '2'"), 16);
    EXPECT_EQ(value_of("#'a^b' + #[[^]] + ('xa'):find('^x')"), 5);
    EXPECT_THAT(run_once("local a = memory.none ^ 2"), HasSubstr("move.lua:1: attempt to perform arithmetic on a nil"));
}

TEST_F(ControlScript, MemoryKeepsTypesAndIntegerKeys) {
    EXPECT_EQ(run_once("memory[1], memory.whole, memory.real, memory.flag = 0.5, 3, 3.0, false"), "");
    EXPECT_EQ(run_once(R"(assert(#memory == 1 and math.type(memory.whole) == "integer")
                          assert(math.type(memory.real) == "float" and memory.flag == false) memory.real = nil)"),
              "");
    const Memory kept{{"1", {0.5}}, {"flag", {0, MemoryKind::Boolean}}, {"whole", {3, MemoryKind::Integer}}};
    EXPECT_EQ(memory(), kept);
    EXPECT_THAT(run_once("memory.whole, memory.x = 4, 1 / 0"), HasSubstr("memory.x: must be finite"));
    EXPECT_THAT(run_once("memory.x = 1 << 60"), HasSubstr("below 2^53"));
    EXPECT_THAT(run_once("memory['2'] = 1"), HasSubstr("as an integer"));
    EXPECT_THAT(run_once("for i = 1, 31 do memory[i] = i end"), HasSubstr("at most 32 keys"));
    EXPECT_EQ(memory(), kept);
}

TEST_F(ControlScript, NothingButMemoryLastsFromOneCallToTheNext) {
    ASSERT_EQ(load(R"(local count, shared, tuning = 0, {}, require("tuning")
        function control(body, input, memory)
          count, total, shared[body.id] = count + 1, (total or 0) + 1, (shared[body.id] or 0) + 1
          tuning.speed, tuning.gone = tuning.speed + (tuning.gone or 100), nil
          memory.sum = count + total + shared[body.id] + tuning.speed
        end)",
                   {{"tuning.lua", "return {speed = 2 ^ 2, gone = 1}"}}),
              "");
    for (int call = 0; call < 3; ++call) {
        EXPECT_EQ(tick(), "");
        EXPECT_EQ(memory().at("sum").value, 8);
    }
    EXPECT_THAT(logged, testing::MatchesRegex("move.lua changed `[^\n]*`, which is put back after each call[^\n]*\n"));
}

TEST_F(ControlScript, ItIsToldWhatItCannotDo) {
    EXPECT_THAT(load("function contol() end"), HasSubstr("move.lua: must define `function control("));
    EXPECT_THAT(load("local a = world.tick()"), HasSubstr("move.lua:1: the world is not there"));
    EXPECT_THAT(run_once("world.spawn{}"), HasSubstr("move.lua:1: a control script has no world.spawn"));
    EXPECT_THAT(run_once("world.apply{type = 'despawn', body = body.id}"), HasSubstr("is for the rules"));
    EXPECT_THAT(run_once("world.set{body = body.id, owner = 0}"), HasSubstr("only the rules"));
    EXPECT_THAT(run_once("for i = 1, 9 do world.emit('x') end"), HasSubstr("limit of 8 events"));
    EXPECT_EQ(value_of("io == nil and os == nil and load == nil and debug == nil and rules == nil"), 1);
}

}  // namespace
}  // namespace tumble::server
