#include "tests/physics/soak/builder.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "server/physics/shapes/shape.hpp"

namespace tumble::physics::soak {

Builder::Builder(std::uint32_t seed) : rng(seed) {
    scene.settings.tick_rate = rng.pick(std::array{20, 30, 60, 60, 60, 120, 240});
    scene.settings.dimensions = rng.one_in(4) ? 2 : 3;
    scale = rng.magnitude(-1.1F, 0);
    least_mass_ = rng.magnitude(-1, 1);
    mass_decades_ = rng.pick(std::array{0.0F, 1.0F, 2.0F, 3.0F});
}

Vec3 Builder::vector(float size) {
    const Vec3 drawn = rng.vector(size);
    return {drawn.x, drawn.y, scene.is_flat() ? 0 : drawn.z};
}

Vec3 Builder::direction() { return normalized(vector(1)); }

Vec3 Builder::axis() { return scene.is_flat() ? Vec3{0, 0, rng.one_in(2) ? 1.0F : -1.0F} : direction(); }

Quat Builder::rotation() {
    if (rng.one_in(5)) return {};
    const Vec3 about = axis();
    return rotation_by(about * rng.between(0, std::numbers::pi_v<float>));
}

Vec3 Builder::spin(float most) {
    if (rng.one_in(4)) return {};
    const Vec3 about = axis();
    return about * up_to(most);
}

float Builder::up_to(float most) { return most * rng.magnitude(-1, 0); }

float Builder::mass() {
    // Half of the masses are at an end of the range, so that the full ratio is common.
    if (rng.one_in(2)) return least_mass_ * rng.magnitude(0, mass_decades_);
    return rng.one_in(2) ? least_mass_ : least_mass_ * rng.magnitude(mass_decades_, mass_decades_);
}

float Builder::half_extent(float size) {
    return std::max(0.02F, size * (rng.one_in(4) ? rng.between(0.08F, 0.3F) : rng.between(0.5F, 1)));
}

Geometry Builder::hull(float size) {
    // The tips of an octahedron make sure of a core about the origin, and the other points make it irregular.
    const Vec3 tips{size, std::max(0.04F, half_extent(size)), std::max(0.04F, half_extent(size))};
    Hull hull;
    float inverse_squares = 0;
    for (int i = 0; i < scene.settings.dimensions; ++i) {
        Vec3 tip;
        tip[i] = tips[i];
        hull.points.insert(hull.points.end(), {tip, -tip});
        inverse_squares += 1 / (tips[i] * tips[i]);
    }
    for (int i = rng.pick(std::array{2, 6, 20}); i > 0; --i) hull.points.push_back(physics::scale(direction(), tips));
    return Geometry(hull, 1 / std::sqrt(inverse_squares));
}

Geometry Builder::convex_solid(bool may_be_aabb) {
    const float size = scale * rng.between(0.5F, 1);
    const Vec3 half{size, half_extent(size), half_extent(size)};
    switch (rng.pick(std::array{0, 0, 1, 1, 2, 3, 4, 5})) {
        case 0: return Geometry(Sphere{size}, size);
        case 1: return Geometry(Box{half}, min_component(half));
        case 2: return Geometry(may_be_aabb ? ShapeDef(Aabb{half}) : ShapeDef(Box{half}), min_component(half));
        case 3: {
            const float radius = std::max(0.02F, half.y / 2);
            return Geometry(Capsule{{-size, 0, 0}, {size, 0, 0}, radius}, radius);
        }
        case 4: return Geometry(Cylinder{half.y, half.z}, std::min(half.y, half.z));
        default: return hull(size);
    }
}

Geometry Builder::compound() {
    const Geometry first = convex_solid(false);
    Compound whole{{{first.def}}};
    for (int i = rng.pick(std::array{1, 2, 3}); i > 0; --i)
        whole.children.push_back({convex_solid(false).def, direction() * (0.7F * scale), rotation()});
    return Geometry(whole, first.core_radius);
}

/// A long compound of four six-sided prisms, each a little thinner than the last.
Geometry Builder::log() {
    const float thickest = std::max(0.03F, scale * rng.between(0.1F, 0.3F)), piece = 1.3F * scale;
    Compound whole;
    float radius = thickest;
    for (const float start : {-1.9F, -0.9F, 0.1F, 1.1F}) {
        Hull prism;
        for (const Vec3 corner : {Vec3{0, 1, 0}, {0, 0.5F, 0.866F}, {0, -0.5F, 0.866F}}) {
            for (const Vec3 end : {Vec3{}, {piece, 0, 0}})
                prism.points.insert(prism.points.end(), {end + corner * radius, end - corner * radius});
        }
        whole.children.push_back({prism, {start * piece, 0, 0}});
        radius *= 0.95F;
    }
    return Geometry(whole, 0.75F * thickest);
}

Geometry Builder::solid(bool may_be_aabb) {
    if (!rng.one_in(5)) return convex_solid(may_be_aabb);
    return rng.one_in(3) ? log() : compound();
}

Body Builder::dynamic_body(Geometry geometry) {
    const bool turns = !geometry.shape->never_turns;
    return {std::move(geometry),
            {.motion = Motion::Dynamic,
             .rotation = turns ? rotation() : Quat{},
             .mass = mass(),
             .friction = rng.one_in(4) ? 0 : rng.between(0, 1.2F),
             .restitution = rng.one_in(2) ? 0 : std::min(1.0F, rng.between(0, 1.2F))}};
}

Body Builder::scenery(Geometry geometry, DVec3 position, Motion motion) {
    return {.geometry = std::move(geometry),
            .def = {.motion = motion, .position = position, .friction = rng.between(0.2F, 1)},
            .essential = true};
}

bool Builder::try_add(const Body& body) {
    scene.bodies.push_back(body);
    if (body.geometry.shape->never_turns) scene.bodies.back().def.angular_velocity = {};
    if (scene.starts_clear(scene.bodies.size() - 1)) return true;
    scene.bodies.pop_back();
    return false;
}

void Builder::scatter(int count, DVec3 center, Vec3 spread, float speed, float most_spin) {
    for (int attempts = 6 * count; attempts > 0 && count > 0; --attempts) {
        Body body = dynamic_body(solid());
        body.def.position = center + widen(physics::scale(vector(1), spread));
        const Vec3 course = direction();
        body.def.velocity = widen(course * up_to(speed));
        body.def.angular_velocity = spin(most_spin);
        if (try_add(body)) --count;
    }
}

namespace {

constexpr std::uint32_t floor_cells = 11;

Mesh mesh_of(const HeightField& field) {
    Mesh mesh;
    for (std::uint32_t row = 0; row <= floor_cells; ++row) {
        for (std::uint32_t column = 0; column <= floor_cells; ++column) {
            mesh.vertices.push_back({static_cast<float>(column) * field.cell_size, field.heights[row][column],
                                     static_cast<float>(row) * field.cell_size});
            const std::uint32_t at = row * (floor_cells + 1) + column, next = at + floor_cells + 1;
            if (row < floor_cells && column < floor_cells)
                mesh.triangles.insert(mesh.triangles.end(), {{at, next, at + 1}, {at + 1, next, next + 1}});
        }
    }
    return mesh;
}

}  // namespace

/// A mesh or a height field that starts at its origin and is 2.2 x `half_width` wide. It is flat, bumpy or a bowl.
Geometry Builder::floor(float half_width, bool hilly) {
    const float top = hilly ? half_width / 8 : 0;
    const bool bowl = rng.one_in(2);
    HeightField field{.cell_size = 2.2F * half_width / floor_cells};
    for (std::uint32_t row = 0; row <= floor_cells; ++row) {
        std::vector<float> heights;
        for (std::uint32_t column = 0; column <= floor_cells; ++column) {
            const float x = 2 * static_cast<float>(column) / floor_cells - 1,
                        z = 2 * static_cast<float>(row) / floor_cells - 1;
            heights.push_back(bowl ? top * (x * x + z * z) / 2 : rng.between(0, top / 2));
        }
        field.heights.push_back(scene.is_flat() && row > 0 ? field.heights[0] : heights);
    }
    return Geometry(rng.one_in(2) ? ShapeDef(field) : ShapeDef(mesh_of(field)));
}

void Builder::add_ground(float half_width, bool hilly) {
    scene.ground = scene.bodies.size();
    const float edge = 1.1F * half_width;
    if (hilly || rng.one_in(2)) {
        scene.bodies.push_back(scenery(floor(half_width, hilly), {-edge, 0, -edge}));
    } else if (rng.one_in(2)) {
        scene.bodies.push_back(scenery(Geometry(Plane{})));
    } else {
        scene.bodies.push_back(scenery(Geometry(Box{{edge, 4, edge}}), {0, -4, 0}));
    }
    for (const Vec3 inward : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}})
        if (!scene.is_flat() || inward.z == 0) scene.bodies.push_back(scenery(Geometry(Plane{inward, half_width})));
    scene.room = Room{{half_width, 1e6F, half_width}};
}

void Builder::make_elastic() {
    scene.settings.bounce_threshold = 0;
    scene.settings.sleep = false;
    for (Body& body : scene.bodies) body.def.friction = 0, body.def.restitution = 1;
}

void Builder::make_settle() {
    scene.settles = true;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        BodyDef& def = scene.bodies[i].def;
        def.friction = std::max(def.friction, 0.4F);
        def.restitution *= 0.6F;
        // Friction does not stop what rolls or swings.
        if (scene.bodies[i].geometry.shape->rolls || scene.has_joint(i))
            def.linear_damping = 0.5F, def.angular_damping = 1.5F;
    }
    run_for(15);
}

int Builder::ticks(double seconds) const { return static_cast<int>(std::lround(seconds * scene.settings.tick_rate)); }

void Builder::run_for(double seconds) { scene.last_tick = scene.launch_tick + ticks(seconds); }

Mesh box_mesh(Vec3 half_extents) {
    Mesh mesh;
    for (int i = 0; i < 8; ++i)
        mesh.vertices.push_back(scale(half_extents, Vec3{i & 1 ? 1.0F : -1, i & 2 ? 1.0F : -1, i & 4 ? 1.0F : -1}));
    using Quad = std::array<std::uint32_t, 4>;
    for (const auto& [a, b, c, d] :
         {Quad{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})
        mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
    return mesh;
}

}  // namespace tumble::physics::soak
