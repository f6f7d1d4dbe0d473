#pragma once

#include <iostream>
#include <numbers>

#include "sdk/core/predict/predictor.hpp"
#include "tests/predict/fixture.hpp"

namespace tumble::test {

inline double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1);
}

/// Prints what docs/performance.md quotes, and returns the p99.
inline double summarise(std::string_view what, const std::vector<double>& metres) {
    std::cout << what << ": " << metres.size() << " corrections, mm: p50 " << 1000 * percentile(metres, 0.5) << ", p99 "
              << 1000 * percentile(metres, 0.99) << ", most " << 1000 * percentile(metres, 1) << '\n';
    return percentile(metres, 0.99);
}

inline BodyDef block(Vec3 half_extents, Vec3 position, Quat rotation = {}) {
    return {.shape = Box{half_extents}, .motion = Motion::Static, .position = position, .rotation = rotation};
}

/// A client that predicts, with what its predictor has reported.
struct PredictingPlayer {
    PredictingPlayer(Rig& rig, const LinkConditions& link, const predict::Options& options = {})
        : seat(rig.join(Transport::Udp, link, {.packed = true, .predict = true})), predictor(seat.client, options) {}

    /// Spawns the body that it drives.
    void spawn(const BodyDef& def) {
        body = seat.run(Spawn{def}).body;
        seat.client.drive(body);
    }

    void play_frame(const Input& input) {
        seat.client.set_input(input);
        predictor.update();
        if (const auto moved = predictor.correction(body)) corrections.push_back(*moved);
        std::ranges::copy(predictor.events(), std::back_inserter(events));
    }

    [[nodiscard]] BodyState drawn() const { return predictor.state(*seat.client.replica().find(body)); }
    [[nodiscard]] BodyState drawn(std::string_view name) const { return predictor.state(seat.body(name)); }

    Seat& seat;
    predict::Predictor predictor;
    BodyId body = BodyId::None;
    std::vector<double> corrections;
    std::vector<predict::PredictedEvent> events;
};

/// A game's loop at 60 frames a second, out of step with the ticks, for one player.
class PredictedGame {
public:
    PredictedGame(server::Scene scene, const BodyDef& own, std::uint64_t seed = 1,
                  const LinkConditions& link = lossy_link, const server::HostSettings& settings = {},
                  const predict::Options& options = {})
        : rig(std::move(scene), settings, seed), player(rig, link, options), random(static_cast<std::uint32_t>(seed)) {
        player.spawn(own);
        settle();
    }

    /// Plays for two seconds without input, and forgets what that brought.
    void settle() {
        play({}, 120);
        player.corrections.clear();
        player.events.clear();
    }

    /// The one-shots act in the first frame.
    void play(Input input, int frames = 1) {
        for (int i = 0; i < frames; ++i, input.pressed = 0, input.jump = 0) {
            rig.run(++frame_ % 3 == 0 ? 16ms : 17ms);
            player.play_frame(input);
        }
    }

    /// A person's input: `move` turns four times a second, with a stop, a jump or a button now and then. It heads back
    /// when it is over `range` from `home`.
    void wander(int seconds, double speed = 5, double range = 1e9, std::string_view home = "") {
        std::uniform_real_distribution<double> share;
        for (int leg = 0; leg < 4 * seconds; ++leg) {
            const Vec3 at = player.drawn().position, center = home.empty() ? Vec3{} : player.drawn(home).position;
            double heading = 2 * std::numbers::pi * share(random);
            if (std::hypot(at.x - center.x, at.z - center.z) > range)
                heading = std::atan2(center.z - at.z, center.x - at.x);
            const double pace = share(random) < 0.15 ? 0 : speed;
            play({.move = {pace * std::cos(heading), 0, pace * std::sin(heading)},
                  .pressed = share(random) < 0.25 ? 1U : 0U,
                  .jump = share(random) < 0.3 ? 4.0 : 0.0},
                 15);
        }
    }

    Rig rig;
    PredictingPlayer player;
    std::mt19937 random;

private:
    int frame_ = 0;
};

inline server::Scene with_control(server::Scene scene, std::string source) {
    scene.control = {"move.lua", std::move(source)};
    return scene;
}

/// Button 1 dashes, at most once a second, and a second jump works in the air.
inline constexpr const char* dash_script = R"(
    function control(body, input, memory)
      memory.cooldown = math.max((memory.cooldown or 0) - 1, 0)
      if body.grounded then memory.spent = false end
      if input.pressed & 1 ~= 0 and memory.cooldown == 0 and input.move:length() > 0 then
        memory.cooldown, memory.heading = 60, math.atan(input.move.z, input.move.x)
        world.emit("dash")
      end
      local velocity = input.move
      if memory.cooldown > 48 then
        local speed = 20 * ((memory.cooldown - 48) / 12) ^ 0.3
        velocity = vec(math.cos(memory.heading), 0, math.sin(memory.heading)) * speed
      end
      if input.jump > 0 and not body.grounded and not memory.spent then
        memory.spent = true
        world.set{body = body.id, velocity = vec(0, input.jump, 0)}
        world.emit("double_jump", {speed = input.jump})
      end
      world.move{body = body.id, velocity = velocity, jump = input.jump}
    end)";

}  // namespace tumble::test
