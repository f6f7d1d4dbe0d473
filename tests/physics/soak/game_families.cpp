#include "tests/physics/soak/game_families.hpp"

#include <algorithm>
#include <array>

#include "server/physics/shapes/shape.hpp"
#include "tests/physics/soak/linkage.hpp"

namespace tumble::physics::soak {
namespace {

void add_materials(Builder& b, Body& body) {
    ShapeDef def = body.geometry.def;
    if (auto* mesh = std::get_if<Mesh>(&def)) {
        mesh->materials = {{}, {.friction = 0}, {.friction = 1.5F, .restitution = 0.5F}};
        for (std::size_t i = 0; i < mesh->triangles.size(); ++i)
            mesh->triangle_materials.push_back(b.rng.pick(std::array{0U, 1U, 2U}));
    } else if (auto* compound = std::get_if<Compound>(&def)) {
        compound->children.back().friction = b.rng.between(0, 1);
    }
    body.geometry = Geometry(def, body.geometry.core_radius);
}

void add_body_keys(Builder& b, Body& body) {
    BodyDef& def = body.def;
    add_materials(b, body);
    if (b.rng.one_in(2)) def.rolling_resistance = b.up_to(0.3F);
    if (b.rng.one_in(4)) def.group = 1;
    if (b.rng.one_in(3)) def.center_of_mass = b.vector(body.geometry.core_radius / 2);
    if (b.rng.one_in(4)) def.inertia = (splat(1) + b.rng.vector(0.3F)) * (*def.mass * b.scale * b.scale / 3);
    if (b.rng.one_in(4)) def.lock_position = {true, false, b.rng.one_in(2)};
    if (b.rng.one_in(4)) def.lock_rotation = {true, true, b.rng.one_in(2)};
    body.geometry.shape = with_mass_properties(body.geometry.shape, def.center_of_mass, def.inertia, *def.mass);
}

/// Adds actions about `interval` seconds apart, to the end of the scene.
void add_actions(Builder& b, Body& body, float interval, const auto& draw) {
    const auto later = [&] { return 1 + b.ticks(b.rng.between(0, 2 * interval)); };
    for (int tick = later(); tick < b.scene.last_tick; tick += later()) body.actions.push_back({tick, draw()});
}

/// From a toy to a truck, on one to three axles, with springs that its weight compresses by a third.
Body draw_vehicle(Builder& b, DVec3 position) {
    const float size = b.scale * b.rng.between(1, 2), radius = size / 5;
    Body body = b.dynamic_body(Geometry(Box{{size, size / 8, size / 2}}, size / 8));
    const float mass = 150 * size * size * size * b.rng.between(0.5F, 2);
    const int axles = b.rng.pick(std::array{2, 2, 2, 3}), wheels = axles * (b.scene.is_flat() ? 1 : 2);
    const float share = mass / static_cast<float>(wheels), stiffness = 3 * 9.81F * share / radius,
                grip = 9.81F * share * radius;
    Wheel wheel{.radius = radius,
                .travel = radius,
                .stiffness = stiffness,
                .damping = std::sqrt(stiffness * share) * b.rng.between(0.4F, 1.5F),
                .friction = b.rng.between(0.5F, 1.5F),
                .max_torque = grip * b.rng.between(0.2F, 1),
                .max_brake = 2 * grip};
    Vehicle& vehicle = body.def.vehicle.emplace(Vehicle{.forward = {1, 0, 0}});
    for (int i = 0; i < wheels; ++i) {
        const int axle = i % axles;
        const float side = b.scene.is_flat() ? 0 : (i < axles ? size : -size) / 2;
        wheel.position = {size * (0.8F - 1.6F * static_cast<float>(axle) / static_cast<float>(axles - 1)), -radius,
                          side};
        wheel.max_steer = axle == 0 && !b.scene.is_flat() ? 0.5F : 0;
        vehicle.wheels.push_back(wheel);
    }
    if (b.rng.one_in(3)) vehicle.engine = Engine{.max_torque = grip / 4, .gears = {3, 2, 1}};
    body.def.position = position, body.def.mass = mass, body.def.restitution = 0;
    if (!b.rng.one_in(5)) body.def.rotation = {};
    return body;
}

void add_driver(Builder& b, Body& vehicle) {
    add_actions(b, vehicle, 0.7F, [&] {
        return DriveControls{b.rng.between(-0.5F, 1), b.rng.between(-1, 1), b.rng.one_in(5) ? 1.0F : 0.0F,
                             b.rng.one_in(8) ? 1.0F : 0.0F};
    });
}

void add_character(Builder& b, DVec3 position) {
    const auto capsule = [](float height) { return Geometry(Capsule{{0, 0.3F, 0}, {0, height - 0.3F, 0}, 0.3F}); };
    const std::array postures{capsule(1.8F), capsule(1)};
    Character settings{.air_control = b.rng.between(0, 1),
                       .grip = b.rng.one_in(3),
                       .pushable = b.rng.one_in(2),
                       .contact_events = b.rng.one_in(2)};
    if (!b.rng.one_in(3)) settings.acceleration = b.rng.between(3, 40), settings.braking = b.rng.between(3, 40);
    Body body{postures[0], {.motion = Motion::Kinematic, .position = position, .character = settings}};
    add_actions(b, body, 0.4F, [&]() -> decltype(Action::what) {
        if (b.rng.one_in(5)) return Shove{b.vector(400)};
        if (b.rng.one_in(4)) return Edit{.geometry = b.rng.pick(postures)};
        return Walk{b.vector(5), b.rng.one_in(3) ? 6.0F : 0.0F};
    });
    b.try_add(body);
}

void add_edits(Builder& b, Body& body) {
    add_actions(b, body, 0.8F, [&]() -> Edit {
        if (b.rng.one_in(4)) return {.enabled = !b.rng.one_in(3)};
        if (b.rng.one_in(3))
            return {.motion = b.rng.one_in(3) ? Motion::Static : Motion::Dynamic, .mass = body.def.mass};
        if (b.rng.one_in(2)) return {.geometry = Geometry(Sphere{b.scale * b.rng.between(0.3F, 0.6F)})};
        return {.mass = b.rng.between(5, 200)};
    });
}

/// The same freedoms as a generic joint. A joint that has no such form stays as it is.
JointType as_generic(const JointType& type) {
    const auto along = [](const auto& axial) {
        return GenericJoint{axial.anchor, rotation_between({1, 0, 0}, axial.axis)};
    };
    GenericJoint generic;
    if (const auto* hinge = std::get_if<HingeJoint>(&type)) {
        generic = along(*hinge), generic.angular[0] = JointAxis{hinge->limits, hinge->motor};
    } else if (const auto* slider = std::get_if<SliderJoint>(&type)) {
        generic = along(*slider), generic.linear[0] = JointAxis{slider->limits, slider->motor};
    } else if (const auto* ball = std::get_if<BallJoint>(&type)) {
        generic.anchor = ball->anchor, generic.angular.fill(JointAxis{});
    } else if (const auto* fixed = std::get_if<FixedJoint>(&type)) {
        generic.anchor = fixed->anchor;
    } else {
        return type;
    }
    return generic;
}

void add_servo(Builder& b, Joint& joint) {
    const float mass = *b.scene.bodies[joint.a].def.mass, frequency = b.rng.magnitude(0.5F, 2);
    const float inertia = std::holds_alternative<SliderJoint>(joint.type) ? mass : mass * b.scale * b.scale;
    const Motor servo{0, 200 * inertia, b.rng.between(-0.5F, 0.5F) * b.scale, inertia * frequency * frequency,
                      inertia * frequency * b.rng.between(0, 2)};
    if (auto* hinge = std::get_if<HingeJoint>(&joint.type)) hinge->motor = servo;
    if (auto* slider = std::get_if<SliderJoint>(&joint.type)) slider->motor = servo;
    if (auto* ball = std::get_if<BallJoint>(&joint.type))
        ball->motor = BallMotor{b.rotation(), servo.stiffness, servo.damping, servo.max_force};
}

}  // namespace

void build_surfaces(Builder& b) {
    b.add_ground(10 * b.scale, !b.rng.one_in(3));
    add_materials(b, b.scene.bodies[0]);
    if (b.rng.one_in(4)) b.scene.bodies[0].def.surface_velocity = b.vector(3);
    b.scatter(b.rng.pick(std::array{1, 2, 4}), {0, 4 * b.scale, 0}, Vec3{5, 2, 5} * b.scale, 8, 15);
    for (Body& body : b.scene.bodies)
        if (body.is_dynamic()) add_body_keys(b, body);
    b.scene.restores = true;
    b.run_for(3);
}

void build_water(Builder& b) {
    b.add_ground(30, false);
    b.scene.water = Water{{-40, -1, -40}, {40, 8, 40}, b.rng.between(700, 1300)};
    b.scatter(1, {0, 8, 0}, {1, 3, 1}, 8, 10);
    Body& body = b.scene.bodies.back();
    const float lightness = b.rng.one_in(5) ? b.rng.between(1.5F, 5) : b.rng.between(0.03F, 0.85F);
    body.def.mass = static_cast<float>(body.geometry.shape->volume * b.scene.water->density) * lightness;
    b.make_settle();
    b.scene.restores = true;
    b.run_for(30);
}

void build_servos(Builder& b) {
    add_linkage(b, {.topology = b.rng.pick(std::array{Topology::Chain, Topology::Tree, Topology::Hub}),
                    .links = b.rng.pick(std::array{1, 2, 4, 6}),
                    .pinned = true,
                    .spin = 3});
    const bool powered = !b.rng.one_in(3);
    for (Joint& joint : b.scene.joints) {
        if (powered && !b.rng.one_in(3)) add_servo(b, joint);
        if (!powered || b.rng.one_in(2)) joint.type = as_generic(joint.type);
    }
    b.scene.restores = true;
    b.run_for(3);
}

void build_driving(Builder& b) {
    b.add_ground(25 * b.scale, !b.rng.one_in(3));
    b.run_for(5);
    const bool driven = !b.rng.one_in(3);
    for (int i = b.rng.pick(std::array{1, 1, 2, 3}); i > 0; --i) {
        Body vehicle = draw_vehicle(b, widen(scale(b.vector(b.scale), Vec3{12, 1, 12})) + DVec3{0, 5.5 * b.scale, 0});
        if (driven) add_driver(b, vehicle);
        b.try_add(vehicle);
    }
    b.scatter(b.rng.pick(std::array{0, 0, 3}), {0, 6 * b.scale, 0}, Vec3{12, 1, 12} * b.scale, 1, 1);
    b.scene.restores = true;
}

void build_playground(Builder& b) {
    b.scale = 0.8F;
    b.add_ground(12, b.rng.one_in(2));
    b.run_for(5);
    if (b.rng.one_in(3)) b.scene.bodies[0].def.surface_velocity = b.vector(2);
    if (b.rng.one_in(3)) b.scene.water = Water{{0, -1, -20}, {20, 2, 20}, 1000, widen(b.vector(1))};
    add_actions(b, b.scene.bodies[0], 2,
                [&] { return Explosion{widen(b.vector(6)) + DVec3{0, 3, 0}, 8, b.up_to(300), b.rng.one_in(2)}; });
    // The platform stays high enough to crush nothing against the ground.
    Body platform = b.scenery(Geometry(Box{{2, 0.1F, 2}}), {0, 5, 0}, Motion::Kinematic);
    if (b.rng.one_in(2)) platform.def.one_way = {0, 1, 0};
    add_actions(b, platform, 1.5F, [&] {
        return Travel{{widen(scale(b.vector(1), Vec3{4, 0.5F, 4})) + DVec3{0, 5, 0}},
                      static_cast<std::uint32_t>(b.ticks(1.5))};
    });
    b.scene.bodies.push_back(platform);

    const auto somewhere = [&] { return widen(scale(b.vector(1), Vec3{5, 2, 5})) + DVec3{0, 5, 0}; };
    for (int i = b.rng.pick(std::array{1, 2, 4}); i > 0; --i) add_character(b, somewhere());
    Body vehicle = draw_vehicle(b, somewhere());
    add_driver(b, vehicle);
    b.try_add(vehicle);
    for (int i = 0; i < 3; ++i) {
        Body prop = b.dynamic_body(b.convex_solid(false));
        prop.def.position = somewhere(), prop.def.mass = b.rng.between(5, 200);
        add_edits(b, prop);
        b.try_add(prop);
    }
    b.scene.restores = true;
}

}  // namespace tumble::physics::soak
