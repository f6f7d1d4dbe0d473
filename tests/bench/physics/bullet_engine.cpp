#include <btBulletDynamicsCommon.h>

#include "server/physics/shapes/shape.hpp"
#include "tests/bench/physics/engine.hpp"

namespace tumble::physics::bench {
namespace {

btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }
btVector3 to_bullet(DVec3 v) { return to_bullet(narrow(v)); }
DVec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

class BulletEngine final : public Engine {
public:
    BulletEngine(const Scene& scene, const EngineOptions& /*options*/) : sleep_(scene.sleep) {
        world_.setGravity({0, -9.81F, 0});
        world_.setForceUpdateAllAabbs(false);
        for (const ShapeDef& def : scene.shapes) {
            shapes_.push_back(make(def));
            masses_.push_back(
                std::holds_alternative<Mesh>(def) ? 0 : static_cast<float>(1000 * make_shape(def).value()->volume));
        }
    }

    void add(std::span<const SceneBody> bodies) override {
        for (const SceneBody& body : bodies) {
            const bool fixed = body.role == Role::Static;
            const float mass = fixed ? 0 : masses_[body.shape];
            btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shapes_[body.shape].get());
            if (!fixed) info.m_collisionShape->calculateLocalInertia(mass, info.m_localInertia);
            const Quat q = body.rotation;
            info.m_startWorldTransform = btTransform({q.x, q.y, q.z, q.w}, to_bullet(body.position));
            // Bullet multiplies the two bodies' values.
            info.m_friction = std::sqrt(0.6F);
            info.m_restitution = fixed ? 1 : body.restitution;
            btRigidBody& made = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
            if (!sleep_ && !fixed) made.setActivationState(DISABLE_DEACTIVATION);
            world_.addRigidBody(&made);
        }
    }

    void add(const SceneJoint& joint) override {
        btRigidBody &a = *bodies_[joint.a], &b = joint.b ? *bodies_[*joint.b] : btTypedConstraint::getFixedBody();
        const btVector3 anchor = to_bullet(joint.anchor());
        joints_.push_back(std::make_unique<btPoint2PointConstraint>(a, b, a.getWorldTransform().invXform(anchor),
                                                                    b.getWorldTransform().invXform(anchor)));
        world_.addConstraint(joints_.back().get(), true);
    }

    void step() override { world_.stepSimulation(1.0F / 60, 0); }

    [[nodiscard]] BodyState state(std::size_t index) const override {
        const btRigidBody& body = *bodies_[index];
        const btQuaternion q = body.getOrientation();
        return {.position = from_bullet(body.getCenterOfMassPosition()),
                .rotation = {q.x(), q.y(), q.z(), q.w()},
                .velocity = from_bullet(body.getLinearVelocity()),
                .asleep = !body.isActive()};
    }

    [[nodiscard]] std::optional<double> ray_cast(DVec3 from, DVec3 to) const override {
        btCollisionWorld::ClosestRayResultCallback hit(to_bullet(from), to_bullet(to));
        world_.rayTest(to_bullet(from), to_bullet(to), hit);
        return hit.hasHit() ? std::optional(hit.m_closestHitFraction) : std::nullopt;
    }

private:
    std::unique_ptr<btCollisionShape> make(const ShapeDef& def) {
        if (const auto* sphere = std::get_if<Sphere>(&def)) return std::make_unique<btSphereShape>(sphere->radius);
        if (const auto* box = std::get_if<Box>(&def)) return std::make_unique<btBoxShape>(to_bullet(box->half_extents));
        if (const auto* pill = std::get_if<Capsule>(&def))
            return std::make_unique<btCapsuleShape>(pill->radius, 2 * pill->end.y);
        if (const auto* hull = std::get_if<Hull>(&def)) {
            return std::make_unique<btConvexHullShape>(&hull->points[0].x, hull->points.size(), sizeof(Vec3));
        }
        const Mesh& mesh = std::get<Mesh>(def);
        for (const auto& [a, b, c] : mesh.triangles) {
            triangles_.addTriangle(to_bullet(mesh.vertices[a]), to_bullet(mesh.vertices[b]),
                                   to_bullet(mesh.vertices[c]));
        }
        return std::make_unique<btBvhTriangleMeshShape>(&triangles_, true);
    }

    bool sleep_;
    btTriangleMesh triangles_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<float> masses_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    std::vector<std::unique_ptr<btPoint2PointConstraint>> joints_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

const bool bullet_entered = enter_engine<BulletEngine>("bullet");

}  // namespace
}  // namespace tumble::physics::bench
