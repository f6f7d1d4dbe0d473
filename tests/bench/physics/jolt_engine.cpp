// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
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
JPH::Quat to_jolt(Quat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
DVec3 from_jolt(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

JPH::ShapeRefC jolt_shape(const ShapeDef& def) {
    if (const auto* sphere = std::get_if<Sphere>(&def)) return new JPH::SphereShape(sphere->radius);
    if (const auto* box = std::get_if<Box>(&def)) return new JPH::BoxShape(to_jolt(box->half_extents));
    if (const auto* capsule = std::get_if<Capsule>(&def)) {
        const JPH::Vec3 middle = to_jolt(capsule->end + capsule->start) / 2, half = to_jolt(capsule->end) - middle;
        JPH::ShapeRefC upright = new JPH::CapsuleShape(half.Length(), capsule->radius);
        if (middle.IsNearZero() && half.GetY() == half.Length()) return upright;
        return new JPH::RotatedTranslatedShape(middle, JPH::Quat::sFromTo(JPH::Vec3::sAxisY(), half), upright);
    }
    if (const auto* cylinder = std::get_if<Cylinder>(&def))
        return new JPH::CylinderShape(cylinder->half_height, cylinder->radius);
    if (const auto* compound = std::get_if<Compound>(&def)) {
        JPH::StaticCompoundShapeSettings settings;
        for (const CompoundChild& child : compound->children)
            settings.AddShape(to_jolt(child.position), to_jolt(child.rotation), jolt_shape(child.shape));
        return settings.Create().Get();
    }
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

JPH::Ref<JPH::TwoBodyConstraintSettings> jolt_joint(const BallJoint& ball) {
    if (!ball.cone) {
        auto* settings = new JPH::PointConstraintSettings;
        settings->mPoint1 = settings->mPoint2 = to_jolt(ball.anchor);
        return settings;
    }
    auto* settings = new JPH::SwingTwistConstraintSettings;
    settings->mPosition1 = settings->mPosition2 = to_jolt(ball.anchor);
    settings->mTwistAxis1 = settings->mTwistAxis2 = to_jolt(*ball.axis).Normalized();
    settings->mPlaneAxis1 = settings->mPlaneAxis2 = settings->mTwistAxis1.GetNormalizedPerpendicular();
    settings->mNormalHalfConeAngle = settings->mPlaneHalfConeAngle = *ball.cone;
    settings->mTwistMinAngle = ball.twist->low, settings->mTwistMaxAngle = ball.twist->high;
    return settings;
}

JPH::Ref<JPH::TwoBodyConstraintSettings> jolt_joint(const HingeJoint& hinge) {
    auto* settings = new JPH::HingeConstraintSettings;
    settings->mPoint1 = settings->mPoint2 = to_jolt(hinge.anchor);
    settings->mHingeAxis1 = settings->mHingeAxis2 = to_jolt(hinge.axis).Normalized();
    settings->mNormalAxis1 = settings->mNormalAxis2 = settings->mHingeAxis1.GetNormalizedPerpendicular();
    if (hinge.limits) settings->mLimitsMin = hinge.limits->low, settings->mLimitsMax = hinge.limits->high;
    return settings;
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

/// Layer 0 is static, layer 1 moves, and layer 2 collides with nothing.
struct Layers final : JPH::BroadPhaseLayerInterface, JPH::ObjectVsBroadPhaseLayerFilter, JPH::ObjectLayerPairFilter {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer > 0 ? 1 : 0));
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::BroadPhaseLayer b) const override {
        return a < 2 && a + b.GetValue() > 0;
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return a < 2 && b < 2 && a + b > 0;
    }
};

/// A body's group is its own number, and its subgroup that of the body that it is joined to.
struct JoinedPairs final : JPH::GroupFilter {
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
        const JPH::uint contacts = scene.late_bodies > 0 ? count + 1000 : std::min(16 * count, 4 * count + 16'000);
        system_.Init(count, 0, 2 * contacts, count < 200 ? 4 * count + 100 : contacts, common_.layers, common_.layers,
                     common_.layers);
        if (scene.weightless) system_.SetGravity(JPH::Vec3::sZero());
    }

    void add(std::span<const SceneBody> bodies) override {
        const bool is_first = bodies_.empty();
        for (const SceneBody& body : bodies) {
            if (body.role == Role::Character) {
                walkers_[bodies_.size()].character = make_character(body);
                bodies_.push_back(nullptr);
                continue;
            }
            JPH::Body* made = system_.GetBodyInterface().CreateBody(settings_for(body));
            system_.GetBodyInterface().AddBody(made->GetID(), JPH::EActivation::Activate);
            if (body.role == Role::Car) cars_[bodies_.size()] = add_wheels(*made);
            bodies_.push_back(made);
        }
        if (is_first) system_.OptimizeBroadPhase();
    }

    void add(const SceneJoint& joint) override {
        static const JPH::Ref<JoinedPairs> filter = new JoinedPairs();
        const auto settings = std::visit([](const auto& type) { return jolt_joint(type); }, joint.type);
        joints_.emplace_back(
            settings->Create(joint.b ? *bodies_[*joint.b] : JPH::Body::sFixedToWorld, *bodies_[joint.a]));
        system_.AddConstraint(joints_.back());
        const auto* hinge = std::get_if<HingeJoint>(&joint.type);
        if (hinge != nullptr && hinge->motor) set_motor(joints_.size() - 1, *hinge->motor);
        bodies_[joint.a]->SetCollisionGroup(
            {filter, static_cast<JPH::uint32>(joint.a), static_cast<JPH::uint32>(joint.b.value_or(joint.a))});
        if (joint.b && bodies_[*joint.b]->GetCollisionGroup().GetGroupFilter() == nullptr)
            bodies_[*joint.b]->SetCollisionGroup(
                {filter, static_cast<JPH::uint32>(*joint.b), static_cast<JPH::uint32>(*joint.b)});
    }

    void remove(std::size_t body) override {
        for (JPH::Ref<JPH::TwoBodyConstraint>& joint : joints_) {
            if (joint == nullptr || (joint->GetBody1() != bodies_[body] && joint->GetBody2() != bodies_[body]))
                continue;
            system_.RemoveConstraint(joint);
            joint = nullptr;
        }
        system_.GetBodyInterface().RemoveBody(bodies_[body]->GetID());
    }

    void set_velocity(std::size_t body, Vec3 velocity) override {
        system_.GetBodyInterface().SetLinearVelocity(bodies_[body]->GetID(), to_jolt(velocity));
    }

    void set_motor(std::size_t joint, const Motor& motor) override {
        auto& hinge = static_cast<JPH::HingeConstraint&>(*joints_[joint]);
        hinge.GetMotorSettings().SetTorqueLimit(motor.max_force);
        hinge.SetMotorState(JPH::EMotorState::Velocity);
        hinge.SetTargetAngularVelocity(motor.speed);
    }

    void walk(std::size_t character, Vec3 velocity) override { walkers_[character].wanted = velocity; }

    void drive(std::size_t car, float throttle, float steer) override {
        static_cast<JPH::WheeledVehicleController*>(cars_[car]->GetController())
            ->SetDriverInput(throttle, -steer, 0, 0);
    }

    void step() override {
        for (auto& [index, walker] : walkers_) {
            JPH::CharacterVirtual& character = *walker.character;
            const float fall = character.IsSupported() ? 0 : character.GetLinearVelocity().GetY();
            character.SetLinearVelocity(to_jolt(walker.wanted + Vec3{0, fall, 0}) + system_.GetGravity() / 60);
            character.ExtendedUpdate(1.0F / 60, system_.GetGravity(),
                                     {.mStickToFloorStepDown = {0, -0.3F, 0}, .mWalkStairsStepUp = {0, 0.3F, 0}}, {},
                                     {}, {}, {}, *common_.scratch);
        }
        // A full buffer would drop contacts, and make the figures worthless.
        if (system_.Update(1.0F / 60, 1, common_.scratch, common_.jobs) != JPH::EPhysicsUpdateError::None) std::abort();
    }

    [[nodiscard]] BodyState state(std::size_t index) const override {
        if (bodies_[index] == nullptr) return {.position = from_jolt(walkers_.at(index).character->GetPosition())};
        const JPH::Body& body = *bodies_[index];
        const JPH::Quat q = body.GetRotation();
        return {.position = from_jolt(body.GetPosition()),
                .rotation = {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
                .velocity = from_jolt(body.GetLinearVelocity()),
                .angular_velocity = narrow(from_jolt(body.GetAngularVelocity())),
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
    struct Walker {
        JPH::Ref<JPH::CharacterVirtual> character;
        Vec3 wanted;
    };

    [[nodiscard]] JPH::BodyCreationSettings settings_for(const SceneBody& body) const {
        const JPH::EMotionType motion = body.role == Role::Static      ? JPH::EMotionType::Static
                                        : body.role == Role::Kinematic ? JPH::EMotionType::Kinematic
                                                                       : JPH::EMotionType::Dynamic;
        const JPH::ObjectLayer layer = !body.collides ? 2 : body.role == Role::Static ? 0 : 1;
        JPH::BodyCreationSettings settings(shapes_[body.shape], to_jolt(body.position), to_jolt(body.rotation), motion,
                                           layer);
        settings.mLinearVelocity = to_jolt(body.velocity), settings.mAngularVelocity = to_jolt(body.spin);
        settings.mFriction = body.friction, settings.mRestitution = body.restitution;
        settings.mLinearDamping = settings.mAngularDamping = 0;
        settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = 1000;
        settings.mAllowSleeping = sleep_;
        if (body.bullet) settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
        if (body.mass) {
            settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
            settings.mMassPropertiesOverride.mMass = *body.mass;
        }
        return settings;
    }

    JPH::CharacterVirtual* make_character(const SceneBody& body) {
        const Character given;
        JPH::CharacterVirtualSettings settings;
        settings.mShape = settings.mInnerBodyShape = shapes_[body.shape];
        settings.mInnerBodyLayer = 1;
        settings.mMaxSlopeAngle = given.max_slope, settings.mMass = given.mass,
        settings.mMaxStrength = given.push_force;
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -settings.mShape->GetInnerRadius());
        return new JPH::CharacterVirtual(&settings, to_jolt(body.position), JPH::Quat::sIdentity(), 0, &system_);
    }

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
    std::vector<JPH::Body*> bodies_;  ///< Null for a character.
    std::vector<JPH::Ref<JPH::TwoBodyConstraint>> joints_;
    std::map<std::size_t, JPH::VehicleConstraint*> cars_;
    std::map<std::size_t, Walker> walkers_;
    JPH::StateRecorderImpl saved_;
};

const bool jolt_entered = enter_engine<JoltEngine>("jolt");

}  // namespace
}  // namespace tumble::physics::bench
