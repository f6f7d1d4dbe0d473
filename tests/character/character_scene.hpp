#pragma once

#include "tests/geometry/samples.hpp"

namespace tumble::physics {

constexpr double earth_gravity = 9.81;

/// A world with a character 1.8 m tall, whose origin is at its soles.
struct CharacterScene {
    explicit CharacterScene(DVec3 start = {}, const Character& settings = {}, const WorldSettings& world_settings = {},
                            float radius = 0.3F)
        : world(World::create(world_settings).value()), player(add_character(start, settings, radius)) {}

    BodyId add_character(DVec3 start, const Character& settings = {}, float radius = 0.3F) {
        const ShapeRef capsule = shape_of(Capsule{{0, radius, 0}, {0, 1.8F - radius, 0}, radius});
        return world.add_body({.shape = capsule, .position = start, .character = settings}).value();
    }

    BodyId add_floor() { return add_static(world, Box{{50, 1, 50}}, {0, -1, 0}); }

    BodyId add_kinematic(const ShapeDef& def, DVec3 position, DVec3 velocity, Vec3 spin = {}) {
        return world.add_body({shape_of(def), Motion::Kinematic, position, {}, velocity, spin}).value();
    }

    BodyId add_crate(DVec3 position, float mass) {
        return world.add_body({.shape = shape_of(Box{splat(0.5F)}), .position = position, .mass = mass}).value();
    }

    BodyId add(const BodyDef& def) { return world.add_body(def).value(); }

    /// A box of 2 t, 4 m long, that slides along X without friction. `front` is the X of its face toward +X.
    BodyId add_truck(double front, double speed) {
        return add({.shape = shape_of(Box{{2, 0.7F, 1}}),
                    .position = {front - 2, 0.7, 0},
                    .velocity = {speed, 0, 0},
                    .mass = 2000,
                    .friction = 0});
    }

    /// A wall that faces -X.
    BodyId add_wall(double x) { return add_static(world, Box{{0.1F, 3, 20}}, {x + 0.1, 3, 0}); }

    /// Changes some keys of a body.
    template <class Change>
    Result<void> redefine(BodyId body, const Change& change) {
        BodyDef def = world.definition(body);
        change(def);
        return world.redefine_body(body, def);
    }

    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) {
            world.step();
            airborne_ticks += state().grounded ? 0 : 1;
            highest = std::max(highest, at().y);
            events.insert(events.end(), world.events().begin(), world.events().end());
        }
    }

    void walk(Vec3 velocity, int ticks, float jump = 0) {
        ASSERT_TRUE(world.move_character(player, velocity, jump));
        airborne_ticks = 0;
        run(ticks);
    }

    [[nodiscard]] BodyState state() const { return world.state(player); }
    [[nodiscard]] DVec3 at() const { return state().position; }

    /// How many events of this kind the player has had.
    [[nodiscard]] auto count(EventKind kind) const {
        return std::ranges::count_if(
            events, [&](const Event& e) { return e.kind == kind && (e.a == player || e.b == player); });
    }

    /// How many events of this kind the player has had with one body.
    [[nodiscard]] auto count(EventKind kind, BodyId other) const {
        return std::ranges::count_if(events, [&](const Event& e) {
            return e.kind == kind && ((e.a == player && e.b == other) || (e.a == other && e.b == player));
        });
    }

    /// The player's velocity at the end of the last step. That of its state is the mean over the step.
    [[nodiscard]] Vec3 velocity() const { return world.gait(player)->drift + world.gait(player)->stride; }

    World world;
    BodyId player;
    int airborne_ticks = 0;  ///< Since the last walk began.
    double highest = -1e9;
    std::vector<Event> events;
};

/// For tests whose parameter is the tick rate, Hz.
class AtTickRates : public testing::TestWithParam<int> {
protected:
    static WorldSettings settings(int dimensions = 3) {
        WorldSettings world;
        world.tick_rate = GetParam();
        world.dimensions = dimensions;
        return world;
    }

    static int ticks(double seconds) { return static_cast<int>(std::lround(seconds * GetParam())); }
};

}  // namespace tumble::physics
