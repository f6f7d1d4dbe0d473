#include "server/physics/collide/contact_reduction.hpp"

#include <algorithm>
#include <vector>

namespace tumble::physics {
namespace {

/// Two manifolds that both bear load are merged only if their normals are within about a quarter of a degree. A load
/// along the wrong normal would push the body sideways.
constexpr float same_loaded_normal = 0.99999F;

/// Contacts are grouped by their normals. They come nearest first, and any that would make more groups than this is
/// dropped.
constexpr std::size_t max_groups = 256;

struct Candidate {
    ManifoldPoint point;
    std::size_t group;
    Vec3 place;                ///< The point projected onto its group's plane.
    float height_squared = 0;  ///< The square of its height over the group's lowest point, plus a little, m^2.
    float outside = 0;         ///< The square of its distance from the outline of the chosen points, m^2.
};

/// Memory that is kept from one call to the next.
struct Lists {
    std::vector<ShapeContact> groups;
    std::vector<Candidate> candidates, members;
    std::vector<float> novelty;
};

float squared_distance_to_segment(Vec3 point, Vec3 from, Vec3 to) {
    const Vec3 edge = to - from, offset = point - from;
    return length_squared(offset - edge * std::clamp(dot(offset, edge) / length_squared(edge), 0.0F, 1.0F));
}

bool is_in_triangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 ab = cross(a - point, b - point), bc = cross(b - point, c - point), ca = cross(c - point, a - point);
    return dot(ab, bc) > 0 && dot(bc, ca) > 0;
}

class Reducer {
public:
    Reducer(const ShapePair& pair, Lists& lists)
        : pair_(pair), lists_(lists), groups_(lists.groups), level_(pair.tolerances.graze / 5) {}

    float run(std::span<const ShapeContact> found, ShapeContacts& contacts) {
        group(found, same_loaded_normal);
        const auto loaded = [](const ShapeContact& contact) {
            return contact.manifold.min_separation() < touch_distance;
        };
        if (groups_.size() > ShapeContacts::max_count && loaded(groups_[ShapeContacts::max_count - 2]))
            group(found, same_normal);
        for (std::size_t i = 0, count = groups_.size(); i < count && count < found.size(); ++i) choose_points(i);
        if (groups_.size() > ShapeContacts::max_count) choose_groups();
        for (const ShapeContact& contact : groups_) contacts.list.push_back(contact);
        return safe_move_;
    }

private:
    void group(std::span<const ShapeContact> found, float same_if_loaded) {
        groups_.clear();
        lists_.candidates.clear();
        for (const ShapeContact& contact : found) {
            const float same = contact.manifold.min_separation() < touch_distance ? same_if_loaded : same_normal;
            std::size_t i = 0;
            while (i < groups_.size() && dot(groups_[i].manifold.normal, contact.manifold.normal) < same) ++i;
            if (i == max_groups) continue;
            if (i == groups_.size()) groups_.push_back(contact);
            groups_[i].approach = std::max(groups_[i].approach, contact.approach);
            for (const ManifoldPoint& point : contact.manifold.points) lists_.candidates.push_back({point, i});
        }
    }

    /// The smallest separation that a point is expected to have during the pair's duration, m.
    [[nodiscard]] float predicted_separation(const ManifoldPoint& point, Vec3 normal) const {
        const Vec3 closing = pair_.path_a.velocity_at(point.position) - pair_.path_b.velocity_at(point.position);
        return point.separation - std::max(dot(closing, normal), 0.0F) * pair_.duration;
    }

    /// Gives a group its four best points. If the pair may soon tip onto others, those make a second manifold.
    void choose_points(std::size_t group) {
        std::vector<Candidate>& members = lists_.members;
        members.clear();
        for (const Candidate& candidate : lists_.candidates) {
            if (candidate.group == group) members.push_back(candidate);
        }
        LocalManifold& manifold = groups_[group].manifold;
        if (members.size() == manifold.points.size()) return;
        take_points(manifold);
        if (members.empty()) return;

        const float floor = std::max(manifold.min_separation(), 0.0F) + level_;
        const bool stands =
            std::ranges::all_of(manifold.points, [&](const ManifoldPoint& p) { return p.separation < floor; });
        std::erase_if(members, [&](const Candidate& left) {
            const float separation = predicted_separation(left.point, manifold.normal);
            const bool closing = separation < left.point.separation - level_;
            if ((closing || !stands) && separation < pair_.tolerances.margin / 4) return false;
            if (left.point.separation > floor) safe_move_ = std::min(safe_move_, separation);
            return true;
        });
        if (members.empty()) return;
        ShapeContact second = groups_[group];
        take_points(second.manifold);
        groups_.push_back(second);
        for (const Candidate& left : members) safe_move_ = std::min(safe_move_, left.point.separation);
    }

    /// Moves up to four members into the manifold, and drops the members inside their outline. The deepest is taken
    /// first. Each further one is the point that the pair would tip onto first: the farthest outside the outline so
    /// far, relative to its height.
    void take_points(LocalManifold& manifold) {
        std::vector<Candidate>& members = lists_.members;
        float least = far_away;
        Vec3 middle;
        for (Candidate& member : members) {
            member.place = member.point.position - manifold.normal * dot(member.point.position, manifold.normal);
            least = std::min(least, member.point.separation), middle += member.place;
        }
        middle = middle / static_cast<float>(members.size());
        std::size_t next = 0;
        float span_squared = 0, farthest = -1;
        for (std::size_t i = 0; i < members.size(); ++i) {
            Candidate& member = members[i];
            const float height = std::max(member.point.separation, 0.0F) - std::max(least, 0.0F) + level_;
            member.height_squared = height * height, member.outside = far_away;
            const float off_middle = length_squared(member.place - middle);
            span_squared = std::max(span_squared, off_middle);
            if (member.point.separation <= least + level_ / 4 && off_middle > farthest) next = i, farthest = off_middle;
        }

        const float negligible = std::max(1e-5F * span_squared, level_ * level_);
        FixedVector<Vec3, LocalManifold::max_points> chosen;
        manifold.points.clear();
        while (!members.empty() && !chosen.full()) {
            const Vec3 added = members[next].place;
            manifold.points.push_back(members[next].point);
            std::size_t kept = 0;
            float best = -1;
            for (Candidate& member : members) {
                if (!stays_outside(member, chosen, added, negligible)) continue;
                if (const float score = member.outside / member.height_squared; score > best) best = score, next = kept;
                members[kept++] = member;
            }
            members.resize(kept);
            chosen.push_back(added);
        }
    }

    /// Updates a member's distance from the outline of the chosen points when `added` joins them. False if it is now
    /// inside.
    static bool stays_outside(Candidate& member, std::span<const Vec3> chosen, Vec3 added, float negligible) {
        if (chosen.empty()) member.outside = length_squared(member.place - added);
        for (std::size_t i = 0; i < chosen.size() && member.outside > negligible; ++i) {
            member.outside = std::min(member.outside, squared_distance_to_segment(member.place, chosen[i], added));
            for (std::size_t j = 0; j < i; ++j) {
                if (is_in_triangle(member.place, chosen[i], chosen[j], added)) return false;
            }
        }
        return member.outside > negligible;
    }

    /// Reduces the groups to the maximum count. The deepest is kept first. Each further one is the group whose normal
    /// and position differ most from those kept, relative to its separation.
    void choose_groups() {
        const float size = std::min(pair_.a.shape().outer_radius, pair_.b.shape().outer_radius);
        const auto clearance = [&](const ShapeContact& contact) {
            float least = far_away;
            for (const ManifoldPoint& point : contact.manifold.points)
                least = std::min(least, predicted_separation(point, contact.manifold.normal));
            // A point that is still apart must not crowd out one that touches.
            return std::max({least, contact.manifold.min_separation() / 16, 0.0F});
        };
        std::vector<float>& novelty = lists_.novelty;
        novelty.assign(groups_.size(), far_away);
        for (std::size_t count = 1; count < ShapeContacts::max_count; ++count) {
            const LocalManifold& last = groups_[count - 1].manifold;
            std::size_t next = count;
            float best = -1;
            for (std::size_t i = count; i < groups_.size(); ++i) {
                const LocalManifold& manifold = groups_[i].manifold;
                const float apart = length(manifold.points[0].position - last.points[0].position) / size;
                novelty[i] = std::min(novelty[i], length(manifold.normal - last.normal) + apart);
                const float score = novelty[i] / (clearance(groups_[i]) + level_);
                if (score > best) best = score, next = i;
            }
            std::swap(groups_[count], groups_[next]);
            std::swap(novelty[count], novelty[next]);
        }
        for (; groups_.size() > ShapeContacts::max_count; groups_.pop_back()) {
            safe_move_ = std::min(safe_move_, clearance(groups_.back()));
        }
    }

    const ShapePair& pair_;
    Lists& lists_;
    std::vector<ShapeContact>& groups_;
    float level_;  ///< Points whose separations differ by less than this share a load, m.
    float safe_move_ = far_away;
};

}  // namespace

float reduce_contacts(const ShapePair& pair, std::span<const ShapeContact> found, ShapeContacts& contacts) {
    if (found.size() <= 1) {
        for (const ShapeContact& contact : found) contacts.list.push_back(contact);
        return far_away;
    }
    thread_local Lists lists;
    return Reducer(pair, lists).run(found, contacts);
}

}  // namespace tumble::physics
