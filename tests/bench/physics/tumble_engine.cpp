#include <chrono>

#include "server/physics/world.hpp"
#include "tests/bench/physics/engine.hpp"

namespace tumble::physics::bench {
namespace {

class TumbleEngine final : public Engine {
public:
    TumbleEngine(const Scene& scene, const EngineOptions& options)
        : world_(World::create({.sleep = scene.sleep, .broad_phase = options.broad_phase}).value()),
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
                        .motion = body.fixed ? Motion::Static : Motion::Dynamic,
                        .position = body.position,
                        .rotation = body.rotation,
                        .restitution = body.restitution};
            if (body.is_car) def.mass = car_mass, def.vehicle = car();
            bodies_.push_back(world_.add_body(def).value());
        }
    }

    void add(const Pin& pin) override {
        const auto b = pin.b ? std::optional(bodies_[*pin.b]) : std::nullopt;
        if (!world_.add_joint({BallJoint{pin.anchor}, bodies_[pin.a], b})) std::abort();
    }

    void drive(std::size_t car, float throttle, float steer) override {
        if (!world_.drive(bodies_[car], {throttle, steer})) std::abort();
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
    Clock::time_point lap_;
    std::map<std::string_view, double> stages_;
};

const bool tumble_entered = enter_engine<TumbleEngine>("tumble");

}  // namespace
}  // namespace tumble::physics::bench
