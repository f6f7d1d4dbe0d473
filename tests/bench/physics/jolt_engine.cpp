// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>

#include "tests/bench/physics/engine.hpp"

namespace tumble::physics::bench {
namespace {

JPH::Vec3 to_jolt(Vec3 v) { return {v.x, v.y, v.z}; }
JPH::Vec3 to_jolt(DVec3 v) { return to_jolt(narrow(v)); }
DVec3 from_jolt(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

JPH::ShapeRefC jolt_shape(const ShapeDef& def) {
    if (const auto* sphere = std::get_if<Sphere>(&def)) return new JPH::SphereShape(sphere->radius);
    if (const auto* box = std::get_if<Box>(&def)) return new JPH::BoxShape(to_jolt(box->half_extents));
    if (const auto* capsule = std::get_if<Capsule>(&def)) return new JPH::CapsuleShape(capsule->end.y, capsule->radius);
    if (const auto* hull = std::get_if<Hull>(&def)) {
        JPH::Array<JPH::Vec3> points;
        for (const Vec3 point : hull->points) points.push_back(to_jolt(point));
        return JPH::ConvexHullShapeSettings(points).Create().Get();
    }
    JPH::MeshShapeSettings mesh;
    for (const Vec3 v : std::get<Mesh>(def).vertices) mesh.mTriangleVertices.push_back({v.x, v.y, v.z});
    for (const auto& [a, b, c] : std::get<Mesh>(def).triangles) mesh.mIndexedTriangles.push_back({a, b, c, 0});
    return mesh.Create().Get();
}

/// The wheels of car(), with Jolt's default engine, gearbox and tyres, which car() imitates.
JPH::VehicleConstraintSettings jolt_car() {
    constexpr float shortest_spring = 0.2F;
    const Vehicle given = car();
    JPH::VehicleConstraintSettings settings;
    for (const Wheel& wheel : given.wheels) {
        auto* own = new JPH::WheelSettingsWV;
        own->mSuspensionMinLength = shortest_spring, own->mSuspensionMaxLength = shortest_spring + wheel.travel;
        own->mPosition = to_jolt(wheel.position + Vec3{0, own->mSuspensionMaxLength, 0});
        own->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, wheel.stiffness, wheel.damping};
        own->mRadius = wheel.radius, own->mWidth = *wheel.width, own->mInertia = *wheel.inertia;
        own->mMaxSteerAngle = wheel.max_steer;
        settings.mWheels.push_back(own);
    }
    auto* controller = new JPH::WheeledVehicleControllerSettings;
    settings.mController = controller;
    for (const Differential& differential : given.differentials) {
        JPH::VehicleDifferentialSettings& own = controller->mDifferentials.emplace_back();
        own.mLeftWheel = static_cast<int>(differential.left), own.mRightWheel = static_cast<int>(differential.right);
        own.mEngineTorqueRatio = 1 / static_cast<float>(given.differentials.size());
    }
    for (const AntiRollBar& bar : given.anti_roll_bars) {
        JPH::VehicleAntiRollBar& own = settings.mAntiRollBars.emplace_back();
        own.mLeftWheel = static_cast<int>(bar.left), own.mRightWheel = static_cast<int>(bar.right);
        own.mStiffness = bar.stiffness;
    }
    return settings;
}

/// Layer 0 is static and layer 1 moves.
struct Layers final : JPH::BroadPhaseLayerInterface, JPH::ObjectVsBroadPhaseLayerFilter, JPH::ObjectLayerPairFilter {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::BroadPhaseLayer b) const override {
        return a + b.GetValue() > 0;
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override { return a + b > 0; }
};

/// Links of a chain are numbered in order, so a body with a pin ignores the one before it.
struct PinnedPairs final : JPH::GroupFilter {
    [[nodiscard]] bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
        return a.GetSubGroupID() != b.GetGroupID() && b.GetSubGroupID() != a.GetGroupID();
    }
};

/// What all worlds of a process share.
struct JoltCommon {
    explicit JoltCommon(int threads) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
        scratch = new JPH::TempAllocatorImplWithMallocFallback(256 << 20);
        if (threads > 1) {
            jobs = new JPH::JobSystemThreadPool(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1);
        } else {
            jobs = new JPH::JobSystemSingleThreaded(JPH::cMaxPhysicsJobs);
        }
    }

    JPH::TempAllocator* scratch;
    JPH::JobSystem* jobs;
    Layers layers;
    std::vector<JPH::ShapeRefC> shapes;
};

JoltCommon& jolt_common(int threads) {
    static auto* const common = new JoltCommon(threads);
    return *common;
}

class JoltEngine final : public Engine {
public:
    JoltEngine(const Scene& scene, const EngineOptions& options)
        : common_(jolt_common(options.threads)),
          shapes_(common_.shapes),
          sleep_(scene.sleep),
          wheel_rays_(options.wheel_rays) {
        for (const ShapeDef& def : std::span(scene.shapes).subspan(shapes_.size())) shapes_.push_back(jolt_shape(def));
        common_.shapes.assign(shapes_.begin(), shapes_.begin() + FirstOwnShape);
        // Sized for the scene, as a user who cares for memory would.
        const auto count = static_cast<JPH::uint>(scene.bodies.size());
        const JPH::uint contacts = scene.sleep ? count + 1000 : std::min(10 * count, 4 * count + 10'000);
        system_.Init(count, 0, 2 * contacts, count < 1000 ? 4 * count : contacts, common_.layers, common_.layers,
                     common_.layers);
    }

    void add(std::span<const SceneBody> bodies) override {
        for (const SceneBody& body : bodies) {
            const Quat q = body.rotation;
            JPH::BodyCreationSettings settings(shapes_[body.shape], to_jolt(body.position), {q.x, q.y, q.z, q.w},
                                               body.fixed ? JPH::EMotionType::Static : JPH::EMotionType::Dynamic,
                                               body.fixed ? 0 : 1);
            settings.mFriction = 0.6F;
            settings.mRestitution = body.restitution;
            settings.mLinearDamping = settings.mAngularDamping = 0;
            settings.mAllowSleeping = sleep_;
            if (body.is_car) {
                settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
                settings.mMassPropertiesOverride.mMass = car_mass;
            }
            bodies_.push_back(system_.GetBodyInterface().CreateBody(settings));
            system_.GetBodyInterface().AddBody(bodies_.back()->GetID(), JPH::EActivation::Activate);
            cars_.push_back(body.is_car ? add_wheels(*bodies_.back()) : nullptr);
        }
        system_.OptimizeBroadPhase();
    }

    void add(const Pin& pin) override {
        static const JPH::Ref<PinnedPairs> filter = new PinnedPairs();
        JPH::PointConstraintSettings settings;
        settings.mPoint1 = settings.mPoint2 = to_jolt(pin.anchor);
        system_.AddConstraint(settings.Create(pin.b ? *bodies_[*pin.b] : JPH::Body::sFixedToWorld, *bodies_[pin.a]));
        bodies_[pin.a]->SetCollisionGroup(
            {filter, static_cast<JPH::uint32>(pin.a), static_cast<JPH::uint32>(pin.b.value_or(pin.a))});
    }

    void drive(std::size_t car, float throttle, float steer) override {
        static_cast<JPH::WheeledVehicleController*>(cars_[car]->GetController())
            ->SetDriverInput(throttle, -steer, 0, 0);
    }

    void step() override {
        // A full buffer would drop contacts, and make the figures worthless.
        if (system_.Update(1.0F / 60, 1, common_.scratch, common_.jobs) != JPH::EPhysicsUpdateError::None) std::abort();
    }

    [[nodiscard]] BodyState state(std::size_t index) const override {
        const JPH::Body& body = *bodies_[index];
        const JPH::Quat q = body.GetRotation();
        return {.position = from_jolt(body.GetPosition()),
                .rotation = {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
                .velocity = from_jolt(body.GetLinearVelocity()),
                .asleep = !body.IsActive()};
    }

    [[nodiscard]] std::optional<double> ray_cast(DVec3 from, DVec3 to) const override {
        JPH::RayCastResult hit;
        if (!system_.GetNarrowPhaseQueryNoLock().CastRay({to_jolt(from), to_jolt(to - from)}, hit)) return std::nullopt;
        return hit.mFraction;
    }

    bool save() override {
        saved_.Clear();
        system_.SaveState(saved_);
        return true;
    }

private:
    JPH::VehicleConstraint* add_wheels(JPH::Body& chassis) {
        auto* car = new JPH::VehicleConstraint(chassis, jolt_car());
        if (wheel_rays_) {
            car->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(1));
        } else {
            car->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(1));
        }
        system_.AddConstraint(car);
        system_.AddStepListener(car);
        return car;
    }

    JoltCommon& common_;
    std::vector<JPH::ShapeRefC> shapes_;
    bool sleep_, wheel_rays_;
    JPH::PhysicsSystem system_;
    std::vector<JPH::Body*> bodies_;
    std::vector<JPH::VehicleConstraint*> cars_;  ///< Indexed like the bodies.
    JPH::StateRecorderImpl saved_;
};

const bool jolt_entered = enter_engine<JoltEngine>("jolt");

}  // namespace
}  // namespace tumble::physics::bench
