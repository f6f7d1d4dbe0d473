#include "tests/physics/soak/linkage.hpp"

#include <array>
#include <numbers>

#include "server/physics/math/functions.hpp"
#include "server/physics/shapes/shape.hpp"

namespace tumble::physics::soak {
namespace {

enum class JointKind : std::uint8_t { Fixed, Ball, Hinge, Slider, Distance };

/// The motion of a rigid frame, as its spin and the velocity of its point at the world's origin.
struct RigidMotion {
    DVec3 velocity, spin;

    void add_turn(DVec3 pivot, Vec3 turn) { spin += widen(turn), velocity -= cross(widen(turn), pivot); }
};

class LinkageMaker {
public:
    LinkageMaker(Builder& builder, const LinkageSpec& spec)
        : builder_(builder), rng_(builder.rng), scene_(builder.scene), spec_(spec), first_(scene_.bodies.size()) {
        if (rng_.one_in(2)) only_kind_ = draw_kind();
    }

    void make() {
        for (int attempt = 0; attempt < 4 * spec_.links && count() < spec_.links; ++attempt) add_link();
        if (is_closed() && count() > 2) close();
    }

private:
    [[nodiscard]] int count() const { return static_cast<int>(motions_.size()); }
    [[nodiscard]] bool is_closed() const {
        return spec_.topology == Topology::Loop || spec_.topology == Topology::Bridge;
    }
    [[nodiscard]] bool is_pinned() const { return spec_.pinned || spec_.topology == Topology::Bridge; }

    JointKind draw_kind() {
        using enum JointKind;
        const JointKind kind =
            only_kind_ ? *only_kind_ : rng_.pick(std::array{Fixed, Ball, Ball, Hinge, Hinge, Slider, Distance});
        return kind == Slider && spec_.lossless ? Hinge : kind;
    }

    /// The way from a link's parent to it. A loop turns once round, and a bridge sags.
    Vec3 heading() {
        const double share = static_cast<double>(count()) / spec_.links;
        if (is_closed()) {
            const auto [sine, cosine] =
                sine_cosine(spec_.topology == Topology::Loop ? 2 * std::numbers::pi * share : 1.4 * share - 0.7);
            return narrow({cosine, sine, 0});
        }
        return spec_.topology == Topology::Chain ? normalized(Vec3{1, 0, 0} + builder_.vector(0.7F))
                                                 : builder_.direction();
    }

    std::optional<std::size_t> draw_parent() {
        if (motions_.empty()) return {};
        if (spec_.topology == Topology::Hub) return first_;
        if (spec_.topology == Topology::Tree)
            return first_ + static_cast<std::size_t>(rng_.between(0, 0.999F) * static_cast<float>(count()));
        return scene_.bodies.size() - 1;
    }

    std::optional<Range> limits(float most) {
        if (spec_.lossless || rng_.one_in(2)) return {};
        return Range{-rng_.between(0, most), rng_.between(0, most)};
    }

    /// `load` is the inertia of the link alone. The motor's force would give it an acceleration of 10 to 1,000.
    std::optional<Motor> motor(float most_speed, float load) {
        if (!spec_.motors || rng_.one_in(2)) return {};
        return Motor{rng_.between(-most_speed, most_speed), load * rng_.magnitude(1, 3)};
    }

    DistanceJoint distance_joint(DVec3 anchor_a, DVec3 anchor_b, float mass) {
        DistanceJoint joint{anchor_a, anchor_b};
        if (rng_.one_in(3)) {
            const float frequency = rng_.between(3, 12);  // rad/s
            joint.spring =
                JointSpring{mass * frequency * frequency, spec_.lossless ? 0 : mass * rng_.between(0, frequency)};
        } else if (!spec_.lossless && rng_.one_in(2)) {
            joint.limits = Range{0, static_cast<float>(length(anchor_a - anchor_b)) * rng_.between(1.001F, 1.3F)};
        }
        return joint;
    }

    /// Draws the joint that holds `link` at `anchor`, and adds to `motion` a turn that the joint allows.
    JointType draw_joint(JointKind kind, const Body& link, DVec3 anchor, float lighter_mass, RigidMotion& motion) {
        // In a closed linkage, a turn of one joint alone would break the last.
        const float free_spin = is_closed() ? 0 : spec_.spin / 3;
        const float radius = link.geometry.bounding_radius, mass = *link.def.mass;
        switch (kind) {
            case JointKind::Fixed: return FixedJoint{anchor};
            case JointKind::Ball: {
                BallJoint joint{anchor, normalized(narrow(link.def.position - anchor))};
                if (!spec_.lossless && rng_.one_in(2)) joint.cone = rng_.between(0.2F, 1.2F), joint.twist = limits(1);
                motion.add_turn(anchor, builder_.spin(free_spin));
                return joint;
            }
            case JointKind::Hinge: {
                const HingeJoint joint{anchor, rng_.one_in(2) ? Vec3{0, 0, 1} : builder_.axis(), limits(1.5F),
                                       motor(10, mass * radius * radius)};
                motion.add_turn(anchor, joint.axis * rng_.between(-free_spin, free_spin));
                return joint;
            }
            case JointKind::Slider:
                return SliderJoint{anchor, builder_.direction(),
                                   Range{-rng_.between(0, radius), rng_.between(0, radius)}, motor(2, mass)};
            default: return distance_joint(link.def.position, anchor, lighter_mass);
        }
    }

    void add_link() {
        const std::optional<std::size_t> parent = draw_parent();
        const DVec3 way = widen(heading());
        Body link = builder_.dynamic_body(builder_.solid(false));
        const double radius = link.geometry.bounding_radius;
        DVec3 anchor = spec_.start - way * radius;
        RigidMotion motion;
        float lighter_mass = *link.def.mass;
        if (parent) {
            const Body& holder = scene_.bodies[*parent];
            anchor = holder.def.position + way * holder.geometry.bounding_radius;
            motion = motions_[*parent - first_];
            lighter_mass = std::min(lighter_mass, *holder.def.mass);
        } else if (!is_pinned()) {
            const DVec3 course = widen(builder_.direction());
            motion.velocity = course * builder_.up_to(spec_.speed);
            motion.add_turn(spec_.start, builder_.spin(spec_.spin));
        }
        link.def.position = anchor + way * (1.02 * radius);

        std::optional<JointType> joint;
        if (parent || is_pinned()) joint = draw_joint(draw_kind(), link, anchor, lighter_mass, motion);
        const DVec3 center = link.def.position + widen(rotate(link.def.rotation, link.geometry.shape->center));
        link.def.velocity = motion.velocity + cross(motion.spin, center);
        link.def.angular_velocity = narrow(motion.spin);
        if (!builder_.try_add(link)) return;
        if (joint) scene_.joints.push_back({*joint, scene_.bodies.size() - 1, parent});
        motions_.push_back(motion);
    }

    void close() {
        const Body& last = scene_.bodies.back();
        const bool loop = spec_.topology == Topology::Loop;
        const DVec3 anchor = loop ? (last.def.position + scene_.bodies[first_].def.position) / 2
                                  : last.def.position + widen(heading() * last.geometry.bounding_radius);
        RigidMotion unused;
        Joint joint{draw_joint(rng_.one_in(2) ? JointKind::Ball : JointKind::Hinge, last, anchor, 0, unused),
                    scene_.bodies.size() - 1};
        if (loop) joint.b = first_;
        scene_.joints.push_back(joint);
    }

    Builder& builder_;
    Rng& rng_;
    Scene& scene_;
    LinkageSpec spec_;
    std::size_t first_;
    std::optional<JointKind> only_kind_;
    std::vector<RigidMotion> motions_;  ///< One for each link so far.
};

}  // namespace

void add_linkage(Builder& builder, const LinkageSpec& spec) { LinkageMaker(builder, spec).make(); }

}  // namespace tumble::physics::soak
