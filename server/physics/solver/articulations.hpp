#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/physics/solver/plan_cache.hpp"
#include "server/physics/solver/problem.hpp"
#include "server/physics/support/aligned_bytes.hpp"
#include "server/physics/support/disjoint_sets.hpp"

namespace tumble::physics {

/// The facts about a joint that decide its articulation's plan. A joint is large, so the caller makes this while the
/// joint is still in the processor's cache.
struct JointSummary {
    LinkShape shape;        ///< Without its bodies.
    float arm_squared = 0;  ///< Of its longer arm, m^2.
};

JointSummary summarize(const JointConstraint& joint);

/// Groups joints into articulations: sets that are connected through movable bodies, each of which is solved exactly.
/// Articulations with the same topology share a plan and fill the SIMD lanes of a batch.
///
/// An articulation with too many loops to factorise, such as a large net, is cut into unbranched strands. The strands
/// of one layer share no body, and the layers are solved in turn.
class Articulations {
public:
    void clear() { links_.clear(), summaries_.clear(); }
    void add(Link<JointConstraint> joint, const JointSummary& summary);
    /// For a manifold whose normal impulses are to be solved with the joints.
    void add(Link<Manifold> contact, ContactPlace place);

    /// Sorts the links into batches, and allocates the kernels' memory.
    ArticulationBatches make_batches(std::span<const Mobility> bodies, const Kernels& kernels);

    [[nodiscard]] std::span<const ArticulationLink> links() const { return links_; }
    [[nodiscard]] std::size_t batch_count() const { return batches_.size(); }
    [[nodiscard]] bool has_contacts() const { return has_contacts_; }

    /// Calls `visit(begin, end)` with each layer's range of batches.
    template <class Visit>
    void for_each_layer(Visit&& visit) const {
        for (std::size_t i = 1; i < layer_starts_.size(); ++i) visit(layer_starts_[i - 1], layer_starts_[i]);
    }

private:
    struct Articulation {
        Index layer;
        bool is_strand, needs_doubles;
        const PlanCache::Entry* cached;
        Index first_link, first_body;  ///< In `sorted_` and `bodies_`.
    };

    [[nodiscard]] bool is_movable(Index body) const { return mobility_[body].movable != 0; }
    /// Groups the links by their set in `sets_`, and calls `visit(links)` for each group.
    template <class Visit>
    void for_each_set(std::span<const Index> links, const Visit& visit);
    /// False if the articulation is too dense to factorise.
    bool add_articulation(std::span<const Index> links, Index layer, bool is_strand);
    [[nodiscard]] bool needs_doubles(std::span<const Index> links, std::span<const Index> bodies) const;
    void cut_into_strands(std::vector<Index>& links);

    std::span<const Mobility> mobility_;
    std::vector<ArticulationLink> links_, sorted_;
    std::vector<JointSummary> summaries_;  ///< Indexed like `links_`.
    std::vector<Index> bodies_;
    std::vector<Articulation> articulations_;
    std::vector<ArticulationLane> lanes_;
    std::vector<ArticulationBatch> batches_;
    std::vector<std::size_t> layer_starts_;
    bool has_contacts_ = false;
    AlignedBytes memory_;

    PlanCache joint_plans_{1 << 22};
    /// Small, since contacts join up in ever new ways: any busy world fills it, with plans that are soon of no use.
    PlanCache contact_plans_{1 << 18};

    // Working memory.
    DisjointSets sets_;
    std::vector<Index> numbers_;  ///< Indexed by body. All `no_index` between uses.
    std::vector<Index> starts_, pending_, grouped_, dense_, layer_;
    std::vector<LinkShape> shapes_;

    struct StrandEnd {
        Index degree = 0, length = 0;
    };
    std::vector<StrandEnd> strand_ends_;  ///< By body. The length is kept in the strand's root.
};

}  // namespace tumble::physics
