// How far snapshots move the driven body, at 150 ms and 5% loss. docs/performance.md quotes what these print.

#include "tests/predict/player.hpp"

namespace tumble::test {
namespace {

constexpr int seeds = 10;

/// Plays with each seed, and returns the largest of their p99 corrections.
double worst_p99(std::string_view what, const std::function<std::vector<double>(int seed)>& play) {
    std::vector<double> all;
    double worst = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
        const std::vector<double> corrections = play(seed);
        EXPECT_GT(corrections.size(), 400U) << what;
        worst = std::max(worst, percentile(corrections, 0.99));
        all.insert(all.end(), corrections.begin(), corrections.end());
    }
    summarise(what, all);
    std::cout << "  the worst seed's p99: " << 1000 * worst << '\n';
    return worst;
}

double worst_p99(std::string_view what, const server::Scene& scene, const BodyDef& own,
                 const std::function<void(PredictedGame&)>& play) {
    return worst_p99(what, [&](int seed) {
        PredictedGame game(scene, own, seed);
        play(game);
        return game.player.corrections;
    });
}

BodyDef runner() {
    BodyDef def = walker("hero", {0, 0.05, 0});
    def.character = Character{.acceleration = 20, .braking = 30, .air_control = 0.3, .grip = true};
    return def;
}

/// A floor with a bumpy field, a ramp and four walls.
server::Scene arena(double half_width) {
    std::vector<std::vector<float>> heights(33, std::vector<float>(33));
    for (std::size_t i = 0; i < std::size_t{33} * 33; ++i)
        heights[i / 33][i % 33] = 0.06F * static_cast<float>(i * 7 % 5) - 0.1F;
    server::Scene scene = scene_with_floor({{.shape = HeightField{heights, 2}, .position = {3.0007, 0, -32.0003}},
                                            block({3, 0.1, 4}, {-8, 0.4, -8}, {std::sin(0.07), 0, 0, std::cos(0.07)})});
    for (const double side : {-half_width, half_width}) {
        scene.bodies.push_back(block({0.5, 4, half_width}, {side, 2, 0}));
        scene.bodies.push_back(block({half_width, 4, 0.5}, {0, 2, side}));
    }
    return scene;
}

server::Scene with_platform(Vec3 velocity = {}, Vec3 spin = {}) {
    return {.bodies = {{.name = "platform",
                        .shape = Box{{12, 0.2, 12}},
                        .motion = Motion::Kinematic,
                        .position = {0, -0.2, 0},
                        .velocity = velocity,
                        .angular_velocity = spin}}};
}

void ride(PredictedGame& game) {
    game.wander(20, 5, 4, "platform");
    EXPECT_LT(apart(game.player.drawn().position, game.player.drawn("platform").position), 12);
}

TEST(Corrections, ACharacterWithAccelerationOnIce) {
    server::Scene scene = arena(12);
    scene.bodies[0].friction = 0.02;
    EXPECT_LT(worst_p99("on ice", scene, runner(), [](PredictedGame& game) { game.wander(20); }), 0.01);
}

TEST(Corrections, ACharacterOnAPlatformThatTravelsAndTurns) {
    EXPECT_LT(worst_p99("on a turning platform", with_platform({1.3, 0.2, -0.4}, {0, 0.5, 0}), runner(), ride), 0.01);
}

TEST(Corrections, ACharacterOnAPlatformThatTheSceneSendsToAndFro) {
    server::Scene scene = with_platform();
    for (Tick leg = 0; leg < 20; ++leg)
        scene.commands.push_back(
            {90 * leg + 200, {}, MoveTo{"platform", Vec3{leg % 2 == 0 ? 3.0 : 0.0, -0.2, 0}, {}, 90}});
    EXPECT_LT(worst_p99("on a shuttle", scene, runner(), ride), 0.01);
}

TEST(Corrections, ACharacterOnAPlatformThatTheRulesSwing) {
    server::Scene scene = with_platform();
    scene.script = {"game.lua", R"(function rules.tick(tick)
        world.move_to{body = "platform", position = {3 * math.sin(tick / 60), -0.2, 0}} end)"};
    EXPECT_LT(worst_p99("on a swinging platform", scene, runner(), ride), 0.01);
}

TEST(Corrections, ACharacterOnAPlatformThatTheRulesSendToAndFro) {
    const std::array scripts{
        R"(function rules.tick(tick)
             if tick % 60 == 0 then world.move_to{body = "platform", position = {tick % 120 // 30, -0.2, 0}, ticks = 45} end
           end)",
        R"(function rules.tick()
             local x = world.body("platform").position.x
             state.speed = x > 0.99 and -2 or x < -0.99 and 2 or state.speed or 2
             world.set{body = "platform", velocity = {state.speed, 0, 0}}
           end)"};
    for (const char* script : scripts) {
        server::Scene scene = with_platform();
        scene.script = {"game.lua", script};
        EXPECT_LT(worst_p99("on a shuttle of the rules", scene, runner(), ride), 0.01);
    }
}

TEST(Corrections, AControlScriptWithADashAndADoubleJump) {
    const auto play = [](PredictedGame& game) {
        game.wander(20);
        for (const char* name : {"dash", "double_jump"}) {
            EXPECT_TRUE(std::ranges::any_of(game.player.events, [&](const predict::PredictedEvent& one) {
                const auto* event = std::get_if<ControlEvent>(&one.event);
                return event != nullptr && event->name == name;
            })) << name;
        }
    };
    EXPECT_LT(worst_p99("dash and double jump", with_control(arena(12), dash_script), runner(), play), 0.01);
}

/// Mostly ahead, with the wheel and the throttle changing four times a second.
void race(PredictedGame& game) {
    std::uniform_real_distribution<double> stick(-1, 1);
    double travelled = 0;
    for (int leg = 0; leg < 80; ++leg) {
        const Vec3 before = game.player.drawn().position;
        game.play({.move = {stick(game.random), 0, leg % 24 < 18 ? -1 : 0.8}}, 15);
        travelled += apart(before, game.player.drawn().position);
    }
    EXPECT_GT(travelled, 25);
}

TEST(Corrections, ABuiltInVehicle) {
    BodyDef own = car("hero", {0, 0.65, 0});
    own.vehicle->engine = Engine{.max_torque = 300, .gears = {3, 2, 1.4}};
    EXPECT_LT(worst_p99("a vehicle", arena(30), own, race), 0.03);
}

constexpr const char* springs_script = R"(
    local corners = {vec(-0.7, 0, -1.3), vec(0.7, 0, -1.3), vec(-0.7, 0, 1.3), vec(0.7, 0, 1.3)}
    function control(body, input, memory)
      local up, ahead = body.rotation * vec(0, 1, 0), body.rotation * vec(0, 0, -1)
      for i, corner in ipairs(corners) do
        local arm = body.rotation * corner
        local top = body.position + arm
        local hit = world.ray_cast{from = top, to = top - up * 0.8, ignore = body.id}.hit
        local pressed = hit and 0.8 - (hit.point - top):length() or 0
        if hit then
          local load = math.max(20000 * pressed + 2000 * (pressed - (memory[i] or pressed)) * world.tick_rate(), 0)
          local heading = quat.axis_angle(up, i <= 2 and -0.5 * input.move.x or 0) * ahead
          local side = heading:cross(up)
          local slip = (body.velocity + body.angular_velocity:cross(arm)):dot(side)
          local grip = math.max(-load, math.min(load, -2000 * slip))
          world.force{body = body.id, point = top, force = up * load + side * grip - heading * (1200 * input.move.z)}
        end
        memory[i] = pressed
      end
    end)";

TEST(Corrections, ACarOnLuaSprings) {
    const BodyDef own{.name = "hero", .shape = Box{{0.8, 0.2, 1.8}}, .position = {0, 0.7, 0}, .mass = 1000};
    const auto play = [](PredictedGame& game) {
        game.play({}, 120);
        // Each spring bears a quarter of the weight.
        EXPECT_NEAR(game.player.drawn().position.y, 0.8 - 250 * 9.81 / 20000, 0.005);
        race(game);
    };
    EXPECT_LT(worst_p99("a car on Lua springs", with_control(arena(30), springs_script), own, play), 0.03);
}

TEST(Corrections, ACharacterThatCarriesAJointedCrate) {
    const std::array<std::pair<const char*, JointDef>, 2> holds{
        {{"a crate in its arms", {.a = "hero", .b = "crate", .type = FixedJoint{{0, 1.2, -0.5}}}},
         {"a crate on a rope",
          {.a = "hero", .b = "crate", .type = DistanceJoint{{0, 1.2, 0}, {0, 1.2, -0.8}, Range{0, 1.5}}}}}};
    BodyDef own = runner();
    own.character->pushable = true;
    for (const auto& [what, joint] : holds) {
        const auto play = [&](PredictedGame& game) {
            Seat& seat = game.player.seat;
            const BodyId crate = seat.run(Spawn{{.name = "crate",
                                                 .shape = Box{{0.3, 0.3, 0.3}},
                                                 .position = {0, 1.2, -0.8},
                                                 .mass = 15,
                                                 .gravity_scale = 0}})
                                     .body;
            EXPECT_EQ(seat.run(AddJoint{joint}).error, "");
            seat.run(Set{.body = crate, .gravity_scale = 1});
            game.settle();
            game.wander(20);
            EXPECT_TRUE(game.player.predictor.predicts(crate));
            EXPECT_LT(apart(game.player.drawn().position, game.player.drawn("crate").position), 3);
        };
        EXPECT_LT(worst_p99(what, arena(12), own, play), 0.03);
    }
}

TEST(Corrections, TwoCarsThatContestABall) {
    server::Scene scene = arena(18);
    scene.bodies.erase(scene.bodies.begin() + 1, scene.bodies.begin() + 3);
    scene.bodies.push_back({.name = "ball",
                            .shape = Sphere{0.9},
                            .position = {0.3, 0.9, -6},
                            .mass = 30,
                            .restitution = 0.6,
                            .linear_damping = 0.4});
    std::vector<double> ball_corrections;
    const double p99 = worst_p99("two cars, a car", [&](int seed) {
        PredictedGame game(scene, car("hero", {0, 0.65, 4}), seed, lossy_link, {}, {.radius = 40});
        PredictingPlayer rival(game.rig, lossy_link, {.radius = 40});
        rival.spawn(car("rival", {5, 0.65, 4}));
        game.settle();
        // Each steers for the ball, and backs away for a second in every five so that neither stays stuck.
        const auto chase = [](const PredictingPlayer& player, int frame) {
            const BodyState own = player.drawn();
            const Vec3 to = player.drawn("ball").position;
            const Quat& q = own.rotation;
            const double yaw = std::atan2(2 * (q.w * q.y + q.x * q.z), 1 - 2 * (q.x * q.x + q.y * q.y));
            const double turn =
                std::remainder(std::atan2(own.position.x - to.x, own.position.z - to.z) - yaw, 2 * std::numbers::pi);
            return frame % 300 < 240 ? Input{.move = {std::clamp(-2 * turn, -1.0, 1.0), 0, -1}}
                                     : Input{.move = {0, 0, 1}};
        };
        for (int frame = 0; frame < 20 * 60; ++frame) {
            rival.play_frame(chase(rival, frame + 100));
            game.play(chase(game.player, frame));
            const auto moved = game.player.predictor.correction(game.player.seat.body("ball").info.id);
            if (moved) ball_corrections.push_back(*moved);
        }
        return game.player.corrections;
    });
    summarise("two cars, the ball", ball_corrections);
    // A tyre turns a car by at most 1 g, and the rival's steering is heard of a quarter of a second late.
    EXPECT_LT(p99, 9.81 * 0.25 * 0.25);
}

}  // namespace
}  // namespace tumble::test
