#include "tests/physics/soak/families.hpp"

#include <algorithm>
#include <array>

#include "server/physics/math/functions.hpp"
#include "tests/physics/soak/builder.hpp"
#include "tests/physics/soak/game_families.hpp"
#include "tests/physics/soak/linkage.hpp"

namespace tumble::physics::soak {
namespace {

constexpr float top_speed = 50;  // m/s
constexpr float top_spin = 30;   // rad/s
constexpr std::array all_topologies{Topology::Chain, Topology::Chain, Topology::Tree,
                                    Topology::Hub,   Topology::Loop,  Topology::Bridge};

/// Adds a body that flies from `distance` away toward `target`. Until the launch tick it waits there.
void add_projectile(Builder& b, DVec3 target, Vec3 from, float distance, float speed) {
    Body body = b.dynamic_body(b.solid());
    body.def.position = target + widen(from * distance);
    body.def.velocity = widen(from * -speed);
    body.def.angular_velocity = b.spin(top_spin);
    body.delayed = b.scene.launch_tick > 0;
    b.try_add(body);
}

/// Loose bodies meet in empty space, around one that may be asleep.
void build_collision(Builder& b) {
    b.scene.settings.gravity = {};
    if (b.rng.one_in(3)) b.scene.launch_tick = b.ticks(0.75);
    b.try_add(b.dynamic_body(b.solid()));
    const float speed = std::min(top_speed, b.up_to(top_speed + 10));
    for (int i = b.rng.pick(std::array{1, 1, 2, 3, 5}); i > 0; --i) {
        const DVec3 target = widen(b.vector(b.scale / 2));
        const Vec3 from = b.direction();
        add_projectile(b, target, from, b.scale * b.rng.between(4, 6), speed);
    }
    if (b.rng.one_in(3)) b.make_elastic();
    b.run_for(1.5);
}

/// A fast body meets a thin board, which is static, kinematic, loose, asleep, hinged or driven by a motor.
void build_board(Builder& b) {
    b.scene.settings.gravity = {};
    const float width = b.scale * b.rng.between(2, 4);
    const Vec3 half{b.rng.between(0.02F, 0.06F), width, width};
    const Motion motion = b.rng.pick(std::array{Motion::Static, Motion::Kinematic, Motion::Dynamic, Motion::Dynamic});
    const bool mesh = motion != Motion::Dynamic && b.rng.one_in(2);
    Body board = b.dynamic_body(mesh ? Geometry(box_mesh(half)) : Geometry(Box{half}, half.x));
    board.def.motion = motion, board.def.rotation = {};
    if (motion != Motion::Dynamic) board.def.mass.reset();

    // A board that turns has its edge at up to 40 m/s, and waits for no launch.
    const float spin = std::min(b.up_to(top_spin), 40 / width);
    const bool turns = motion != Motion::Static && b.rng.one_in(2);
    if (turns) board.def.angular_velocity = {0, 0, spin};
    if (!turns && b.rng.one_in(2)) b.scene.launch_tick = b.ticks(0.75);
    const bool swings_at_it = motion == Motion::Kinematic && !turns;
    if (swings_at_it) board.def.velocity = {b.up_to(top_speed), 0, 0}, board.delayed = b.scene.launch_tick > 0;
    b.scene.bodies.push_back(board);
    if (motion == Motion::Dynamic && b.rng.one_in(2)) {
        HingeJoint hinge{.anchor = {0, turns ? 0 : width, 0}, .axis = {0, 0, 1}};
        if (turns) hinge.motor = Motor{spin, *board.def.mass * width * width * b.rng.magnitude(1, 3)};
        b.scene.joints.push_back({hinge, 0});
    }

    const Vec3 spot = b.vector(0.7F * width);
    const Vec3 from = normalized(Vec3{1, 0, 0} + b.vector(0.4F));
    const float speed = swings_at_it ? 0 : b.rng.between(5, top_speed);
    add_projectile(b, {0, spot.y, spot.z}, from, 3 * b.scale + b.rng.between(0.1F, 2), speed);
    if (swings_at_it && b.scene.bodies.size() > 1) b.scene.bodies.back().def.angular_velocity = {};
    if (b.rng.one_in(4)) b.make_elastic();
    b.run_for(1);
}

/// The six walls of a room whose inside has these half extents.
std::vector<CompoundChild> walls_of(Vec3 inside, float half_thickness) {
    std::vector<CompoundChild> walls;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            Vec3 half = inside + splat(2 * half_thickness), place;
            half[axis] = half_thickness;
            place[axis] = side * (inside[axis] + half_thickness);
            walls.push_back({Box{half}, place});
        }
    }
    return walls;
}

Vec3 draw_room_size(Builder& b) { return (splat(5.5F) + b.rng.vector(1.5F)) * b.scale; }

void fill_room(Builder& b, Vec3 inside, float speed, float spin) {
    b.scatter(b.rng.pick(std::array{1, 2, 4, 6}), {}, inside - splat(b.scale), speed, spin);
}

/// Bodies fly about in a still room of boxes, planes or a mesh.
void build_room(Builder& b) {
    if (b.rng.one_in(3)) b.scene.settings.gravity = {};
    const Vec3 inside = draw_room_size(b);
    b.scene.room = Room{inside};
    if (b.rng.one_in(3)) {
        b.scene.bodies.push_back(b.scenery(Geometry(box_mesh(inside))));
    } else {
        const bool planes = b.rng.one_in(2);
        for (const CompoundChild& wall : walls_of(inside, b.rng.between(0.02F, 0.2F))) {
            const Vec3 outward = normalized(wall.position);
            if (b.scene.is_flat() && outward.z != 0) continue;
            b.scene.bodies.push_back(planes ? b.scenery(Geometry(Plane{-outward, dot(abs(outward), inside)}))
                                            : b.scenery(Geometry(wall.shape), widen(wall.position)));
        }
    }
    fill_room(b, inside, top_speed, top_spin);
    if (b.rng.one_in(3)) b.make_elastic();
    b.run_for(2);
}

/// A room moves and turns around what it holds. It is a kinematic mesh or compound, or a dynamic compound in empty
/// space.
void build_moving_room(Builder& b) {
    const Vec3 inside = draw_room_size(b);
    const bool dynamic = b.rng.one_in(3);
    const bool mesh = !dynamic && b.rng.one_in(2);
    Compound walls{walls_of(inside, b.rng.between(0.02F, 0.2F))};
    if (b.scene.is_flat()) walls.children.resize(4);
    Body room = b.scenery(Geometry(mesh ? ShapeDef(box_mesh(inside)) : ShapeDef(walls)), {},
                          dynamic ? Motion::Dynamic : Motion::Kinematic);
    if (dynamic) room.def.mass = b.mass();
    if (dynamic || b.rng.one_in(4)) b.scene.settings.gravity = {};
    // The walls move at up to 20 m/s with the room, and as much again by its turning.
    const Vec3 course = b.direction();
    if (b.rng.one_in(2)) room.def.velocity = widen(course * b.up_to(20));
    room.def.angular_velocity = b.spin(std::min(top_spin, 20 / length(inside)));
    room.delayed = b.rng.one_in(3);
    if (room.delayed) b.scene.launch_tick = b.ticks(2.5);
    b.scene.room = Room{inside, 0};
    b.scene.bodies.push_back(room);
    fill_room(b, inside, room.delayed ? 0 : 25, room.delayed ? 0 : top_spin);
    b.run_for(2);
}

/// Bodies slide, roll and bounce over a floor or over hills, often with no friction.
void build_terrain(Builder& b) {
    const float half_width = 12 * b.scale;
    b.add_ground(half_width, !b.rng.one_in(3));
    const int count = b.rng.pick(std::array{1, 1, 2, 3});
    b.scatter(count, {0, 3 * b.scale, 0}, Vec3{8, 1, 8} * b.scale, b.rng.one_in(3) ? top_speed : 5, top_spin);
    if (b.rng.one_in(3)) {
        for (Body& body : b.scene.bodies) body.def.friction = 0;
    } else if (b.rng.one_in(3)) {
        b.make_elastic();
    }
    b.run_for(4);
}

/// Jointed bodies swing from the world, tumble in empty space, or fall on the ground. Something may hit them.
void build_linkage(Builder& b) {
    LinkageSpec spec{.topology = b.rng.pick(all_topologies),
                     .links = b.rng.pick(std::array{2, 3, 4, 6, 9}),
                     .pinned = b.rng.one_in(2),
                     .motors = b.rng.one_in(4),
                     .speed = 20};
    spec.lossless = !spec.motors && b.rng.one_in(3);
    spec.spin = std::min(top_spin, 8 / (b.scale * static_cast<float>(spec.links)));
    if (spec.topology == Topology::Loop || spec.topology == Topology::Bridge) spec.links += 2;
    if (!spec.pinned && spec.topology != Topology::Bridge) {
        if (b.rng.one_in(2)) {
            b.scene.settings.gravity = {};
        } else {
            b.add_ground(50 * b.scale, false);
            spec.start = {0, 8 * b.scale, 0};
        }
    }
    add_linkage(b, spec);
    if (!b.scene.ground && b.rng.one_in(3)) {
        const DVec3 target = b.scene.bodies.back().def.position;
        const Vec3 from = b.direction();
        add_projectile(b, target, from, 6 * b.scale, b.up_to(top_speed));
    }
    if (spec.lossless) b.make_elastic();
    b.run_for(3);
}

/// Bodies, some of them jointed, drop into a heap and are left alone.
void build_pile(Builder& b) {
    b.add_ground(8 * b.scale, b.rng.one_in(3));
    if (b.rng.one_in(4)) add_linkage(b, {.topology = Topology::Tree, .links = 3, .start = {0, 5 * b.scale, 0}});
    b.scatter(b.rng.pick(std::array{1, 2, 4, 8}), {0, 7 * b.scale, 0}, Vec3{1.5F, 5, 1.5F} * b.scale, 1, 3);
    b.make_settle();
}

/// A body starts sunk in the ground, or several start inside each other. Each centre is above the ground, so the near
/// side is up.
void build_overlap(Builder& b) {
    b.scene.starts_overlapped = true;
    b.add_ground(10 * b.scale, false);
    const int count = b.rng.pick(std::array{1, 1, 2, 3});
    for (int i = 0; i < count; ++i) {
        Body body = b.dynamic_body(b.convex_solid());
        body.def.position = widen(b.vector(b.scale));
        body.def.position.y = b.scale * (b.rng.between(0.3F, 0.6F) + 0.5F * static_cast<float>(i));
        b.scene.bodies.push_back(body);
    }
    b.make_settle();
}

/// A scene that is simple enough to be predictable: a body thrown along a slope, a short linkage, or one impact.
void build_convergence(Builder& b) {
    b.scene.settings.tick_rate = 60;
    b.scene.settings.sleep = false;
    b.scene.converges = true;
    if (b.rng.one_in(3)) {
        add_linkage(b,
                    {.links = b.rng.pick(std::array{1, 2, 3}), .pinned = true, .motors = b.rng.one_in(3), .spin = 10});
    } else if (b.rng.one_in(2)) {
        b.scene.settings.gravity = {};
        b.try_add(b.dynamic_body(b.solid()));
        const DVec3 target = widen(b.vector(b.scale / 2));
        const Vec3 from = b.direction();
        add_projectile(b, target, from, 5 * b.scale, b.up_to(20));
    } else {
        b.scene.settings.gravity = rotate(rotation_by({0, 0, b.rng.between(0, 0.5F)}), b.scene.settings.gravity);
        b.add_ground(30, false);
        b.scatter(1, {0, 1.5 * b.scale, 0}, splat(b.scale / 2), 10, 10);
    }
    b.run_for(1);
}

constexpr std::array<Family, 14> all_families{{{"collision", build_collision},
                                               {"board", build_board},
                                               {"room", build_room},
                                               {"moving_room", build_moving_room},
                                               {"terrain", build_terrain},
                                               {"linkage", build_linkage},
                                               {"pile", build_pile},
                                               {"overlap", build_overlap},
                                               {"convergence", build_convergence},
                                               {"surfaces", build_surfaces},
                                               {"water", build_water},
                                               {"servos", build_servos},
                                               {"driving", build_driving},
                                               {"playground", build_playground}}};

}  // namespace

std::span<const Family> families() { return all_families; }

const Family& family_of(std::uint32_t seed) { return all_families[seed % all_families.size()]; }

Scene scene_of(std::uint32_t seed) {
    Builder builder(seed);
    family_of(seed).build(builder);
    return builder.scene;
}

}  // namespace tumble::physics::soak
