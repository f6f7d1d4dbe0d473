#include <chrono>

#include "server/physics/world.hpp"
#include "tests/bench/physics/engine.hpp"

namespace tumble::physics::bench {
namespace {

void require(const Result<void>& done) {
    if (!done) std::abort();
}

class TumbleEngine final : public Engine {
public:
    TumbleEngine(const Scene& scene, const EngineOptions& options)
        : world_(World::create({.gravity = {0, scene.weightless ? 0 : -9.81, 0},
                                .sleep = scene.sleep,
                                .broad_phase = options.broad_phase})
                     .value()),
          workers_(options.threads) {
        // Worlds share the shapes that every scene has.
        static std::vector<ShapeRef> common;
        shapes_ = common;
        for (const ShapeDef& def : std::span(scene.shapes).subspan(common.size()))
            shapes_.push_back(make_shape(def).value());
        common.assign(shapes_.begin(), shapes_.begin() + FirstOwnShape);
    }

    void add(std::span<const SceneBody> bodies) override {
        for (const SceneBody& body : bodies) {
            BodyDef def{.shape = shapes_[body.shape],
                        .position = body.position,
                        .rotation = body.rotation,
                        .velocity = widen(body.velocity),
                        .angular_velocity = body.spin,
                        .mass = body.mass,
                        .friction = body.friction,
                        .restitution = body.restitution,
                        .mask = body.collides ? ~0U : 0,
                        .bullet = body.bullet};
            if (body.role == Role::Static) def.motion = Motion::Static;
            if (body.role == Role::Kinematic) def.motion = Motion::Kinematic;
            if (body.role == Role::Character) def.character = Character{};
            if (body.role == Role::Car) def.vehicle = car();
            bodies_.push_back(world_.add_body(def).value());
        }
    }

    void add(const SceneJoint& joint) override {
        const auto b = joint.b ? std::optional(bodies_[*joint.b]) : std::nullopt;
        std::visit([&](const auto& type) { joints_.push_back(world_.add_joint({type, bodies_[joint.a], b}).value()); },
                   joint.type);
    }

    void remove(std::size_t body) override { require(world_.remove_body(bodies_[body])); }

    void set_velocity(std::size_t body, Vec3 velocity) override {
        require(world_.edit_body(bodies_[body], {.velocity = widen(velocity)}));
    }

    void set_motor(std::size_t joint, const Motor& motor) override { require(world_.set_motor(joints_[joint], motor)); }

    void walk(std::size_t character, Vec3 velocity) override {
        require(world_.move_character(bodies_[character], velocity));
    }

    void drive(std::size_t car, float throttle, float steer) override {
        require(world_.drive(bodies_[car], {throttle, steer}));
    }

    void step() override {
        lap_ = Clock::now();
        world_.step(workers_, [this](std::string_view stage) {
            const Clock::time_point start = std::exchange(lap_, Clock::now());
            stages_[stage] += std::chrono::duration<double>(lap_ - start).count();
        });
    }

    [[nodiscard]] BodyState state(std::size_t body) const override { return world_.state(bodies_[body]); }

    [[nodiscard]] std::optional<double> ray_cast(DVec3 from, DVec3 to) const override {
        const std::optional<BodyHit> hit = *world_.ray_cast(from, to);
        return hit ? std::optional(hit->t) : std::nullopt;
    }

    bool save() override {
        saved_ = world_;
        return true;
    }

    void add_stage_times(Figures& seconds) const override {
        for (const auto& [stage, time] : stages_) seconds[std::string(stage)] += time;
    }

private:
    using Clock = std::chrono::steady_clock;

    World world_;
    std::optional<World> saved_;
    Workers workers_;
    std::vector<ShapeRef> shapes_;
    std::vector<BodyId> bodies_;
    std::vector<JointId> joints_;
    Clock::time_point lap_;
    std::map<std::string_view, double> stages_;
};

const bool tumble_entered = enter_engine<TumbleEngine>("tumble");

}  // namespace
}  // namespace tumble::physics::bench
