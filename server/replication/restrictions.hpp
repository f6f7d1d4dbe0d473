#pragma once

#include <deque>
#include <unordered_map>

#include "server/sim/visibility.hpp"

namespace tumble::server {

/// The bodies of a world that have a `visible_to`. One that has gone is remembered while events may still name it.
class Restrictions {
public:
    /// Starts a step.
    void begin(Tick tick);
    /// Call it for a new body, and after an edit.
    void describe(const BodyInfo& body);
    void remove(BodyId body);

    [[nodiscard]] bool empty() const { return bodies_.empty(); }
    [[nodiscard]] bool contains(BodyId body) const { return bodies_.contains(body); }
    /// Whether the last step may have changed who sees a body.
    [[nodiscard]] bool changed() const { return changed_; }

    [[nodiscard]] bool hides(BodyId body, const Viewer& viewer) const {
        const auto found = empty() ? bodies_.end() : bodies_.find(body);
        return found != bodies_.end() && !viewer.sees(found->second.owner, found->second.visibility);
    }

    /// Visits the living ones, in no fixed order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const auto& [body, restriction] : bodies_) {
            if (!restriction.gone) visit(body);
        }
    }

private:
    struct Restriction {
        PlayerId owner = PlayerId::Server;
        Visibility visibility;
        bool gone = false;
    };

    std::unordered_map<BodyId, Restriction> bodies_;
    std::deque<std::pair<Tick, BodyId>> gone_;
    Tick tick_ = 0;
    bool changed_ = false;
};

}  // namespace tumble::server
