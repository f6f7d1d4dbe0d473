#include "server/physics/solver/plan.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <set>

namespace tumble::physics {
namespace {

/// A body is a hub if it has more links than this, or if it has three with more rows than this in all.
constexpr Index max_links_without_hub = 4, max_rows_without_hub = 16;
constexpr Index hub_size = 6;

/// The multiplications that one factorisation may take: a fixed amount, and some more for each link. A tree takes
/// about 300 for each link of the usual sizes.
constexpr std::size_t base_work_budget = 200'000;
constexpr std::size_t work_budget(std::size_t rows) {
    return rows > Plan::max_node_size ? 2 * rows * rows * rows : 700;
}

/// Works out which of a joint's rows are lengths and servos, and which of its freedoms the solver follows.
void classify_rows(Plan::Link& link) {
    const bool generic = link.form == JointForm::Generic;
    const bool slides = link.form == JointForm::Slider || link.form == JointForm::Distance;
    int locked_lengths = link.form == JointForm::Slider ? 2 : std::min<int>(link.locks, 3);
    if (generic) locked_lengths = std::popcount(link.locked_axes & linear_axes);
    link.travel_rows = (1U << locked_lengths) - 1;
    if (link.form == JointForm::Hinge) link.tracked_freedoms = 1;
    if (generic) link.tracked_freedoms = angular_axes & ~link.locked_axes;

    Index row = link.locked();
    for (unsigned bits = link.free_rows; bits != 0; bits &= bits - 1, ++row) {
        const int bit = std::countr_zero(bits), freedom = bit / 2;
        link.tracked_freedoms |= 1U << freedom;
        if (slides || (generic && freedom < 3)) link.travel_rows |= 1U << row;
        if (bit % 2 == 1 && (link.servos >> freedom & 1U) != 0) link.servo_rows |= 1U << row;
    }
    // A late servo would swing between its two bounds. A late limit needs a correction, which counts toward breaking.
    link.strict_rows = link.points > 0 || (link.breakable & LinkShape::by_torque) != 0 ? 0xFFFF : link.servo_rows;
}

RowKind kind_of(const Plan::Link& link, Index row) {
    if (link.points > 0) return RowKind::Travel;
    if (link.pinned() && row < 3) return static_cast<RowKind>(row);
    return (link.travel_rows >> row & 1U) != 0 ? RowKind::Travel : RowKind::Turn;
}

class Planner {
public:
    explicit Planner(std::span<const LinkShape> links) {
        for (const LinkShape& shape : links) add_link(shape);
        share_stiffness();
        plan_.unknown_count = plan_.row_count;
        for (Index body = 0; body < ends_.size(); ++body) connect(body);
        plan_.needs_doubles = std::ranges::any_of(plan_.links, [&](const Plan::Link& link) {
            return !lends_mass(link.bodies[0]) && !lends_mass(link.bodies[1]);
        });
        for (Vertex& vertex : vertices_) {
            std::ranges::sort(vertex.neighbours);
            vertex.neighbours.erase(std::ranges::unique(vertex.neighbours).begin(), vertex.neighbours.end());
        }
    }

    std::optional<Plan> finish() {
        if (!eliminate()) return std::nullopt;
        lay_out_panels();
        for (const Index vertex : order_) list_updates(vertices_[vertex]);
        for (Index body = 0; body < ends_.size(); ++body) list_blocks(body);
        return std::move(plan_);
    }

private:
    /// A node of the graph whose edges are the matrix's blocks. The links come first, then the hubs.
    struct Vertex {
        Index first_unknown, size, hub;
        std::vector<Index> neighbours;  ///< After elimination, the neighbours that remained at that time.
        Index rank = 0;                 ///< Its place in the order of elimination.
    };

    /// Where a link, or a part of one, meets a body.
    struct End {
        Index vertex, side;
        Index other;  ///< The link's other body.
    };

    /// How many links a movable body has, and how many rows and servo rows they have.
    struct Attached {
        Index links = 0, rows = 0, servos = 0;
    };

    void add_link(const LinkShape& shape) {
        const Index rows = shape.rows();
        classify_rows(
            plan_.links.emplace_back(Plan::Link{shape, plan_.row_count, rows, plan_.freedom_count, plan_.servo_count}));
        for (Index row = 0; row < rows; ++row) plan_.row_kinds.push_back(kind_of(plan_.links.back(), row));
        const auto first_vertex = static_cast<Index>(vertices_.size());
        const Index first_part = rows > Plan::max_node_size ? rows / 2 : rows;
        vertices_.push_back({plan_.row_count, first_part, no_index});
        if (first_part < rows) vertices_.push_back({plan_.row_count + first_part, rows - first_part, no_index});
        const auto servos = static_cast<Index>(std::popcount(shape.servos));
        plan_.row_count += rows, plan_.freedom_count += shape.freedom_count, plan_.servo_count += servos;
        budget_ += work_budget(rows);
        plan_.has_bounds |= shape.rows() > shape.locked() || shape.breakable != 0;
        plan_.has_contacts |= shape.points > 0;
        for (Index side = 0; side < 2; ++side) {
            const Index body = shape.bodies[side];
            if (body >= ends_.size()) ends_.resize(body + 1), hubs_.resize(body + 1, no_index);
            plan_.movable.resize(ends_.size()), attached_.resize(ends_.size());
            plan_.movable[body] = shape.movable[side];
            if (!shape.movable[side]) continue;
            for (Index vertex = first_vertex; vertex < vertices_.size(); ++vertex)
                ends_[body].push_back({vertex, side, shape.bodies[1 - side]});
            ++attached_[body].links, attached_[body].rows += rows, attached_[body].servos += servos;
        }
    }

    /// The springs on a body add up, and four at the explicit limit would be unstable.
    void share_stiffness() {
        constexpr Index stable_springs = 3;
        for (Plan::Link& link : plan_.links) {
            const Index springs =
                std::max({attached_[link.bodies[0]].servos, attached_[link.bodies[1]].servos, stable_springs});
            link.explicit_share = static_cast<float>(stable_springs) / static_cast<float>(springs);
        }
    }

    /// Whether a body's inverse mass is in the diagonal blocks of its links.
    [[nodiscard]] bool lends_mass(Index body) const {
        return plan_.movable[body] && hubs_[body] == no_index && attached_[body].links <= max_links_without_hub;
    }

    /// A link that has the mass of neither body in its block is badly conditioned, so that is avoided where it can be.
    [[nodiscard]] bool is_hub(Index body) const {
        const Attached& attached = attached_[body];
        if (attached.links > max_links_without_hub) return true;
        return attached.links > 2 && attached.rows > max_rows_without_hub &&
               std::ranges::all_of(ends_[body], [&](const End& end) { return lends_mass(end.other); });
    }

    void connect(Index body) {
        const std::vector<End>& ends = ends_[body];
        if (!is_hub(body)) {
            for (const End& one : ends) {
                for (const End& other : ends) {
                    if (one.vertex != other.vertex) vertices_[one.vertex].neighbours.push_back(other.vertex);
                }
            }
            return;
        }
        hubs_[body] = static_cast<Index>(vertices_.size());
        vertices_.push_back({plan_.unknown_count, hub_size, body});
        plan_.unknown_count += hub_size;
        for (const End& end : ends) {
            vertices_[end.vertex].neighbours.push_back(hubs_[body]);
            vertices_.back().neighbours.push_back(end.vertex);
        }
    }

    [[nodiscard]] std::size_t degree(const Vertex& vertex) const {
        std::size_t unknowns = 0;
        for (const Index neighbour : vertex.neighbours) unknowns += vertices_[neighbour].size;
        return unknowns;
    }

    /// Chooses the elimination order by minimum degree. False if the work exceeds the budget.
    bool eliminate() {
        std::vector<std::size_t> degrees;
        std::set<std::pair<std::size_t, Index>> waiting;
        for (const Vertex& vertex : vertices_) {
            waiting.emplace(degree(vertex), static_cast<Index>(degrees.size()));
            degrees.push_back(degree(vertex));
        }
        std::size_t work = 0;
        std::vector<Index> merged;
        while (!waiting.empty()) {
            const auto [below, index] = waiting.extract(waiting.begin()).value();
            Vertex& vertex = vertices_[index];
            work += vertex.size * (below + vertex.size) * (below + vertex.size) / 2;
            if (work > budget_) return false;
            vertex.rank = static_cast<Index>(order_.size());
            order_.push_back(index);
            for (const Index other : vertex.neighbours) {
                std::vector<Index>& neighbours = vertices_[other].neighbours;
                merged.clear();
                std::ranges::set_union(neighbours, vertex.neighbours, std::back_inserter(merged));
                std::erase_if(merged, [&, gone = index](Index v) { return v == other || v == gone; });
                std::swap(neighbours, merged);
                waiting.erase({degrees[other], other});
                waiting.emplace(degrees[other] = degree(vertices_[other]), other);
            }
        }
        return true;
    }

    void lay_out_panels() {
        for (const Index index : order_) {
            Vertex& vertex = vertices_[index];
            std::ranges::sort(vertex.neighbours, {}, [&](Index other) { return vertices_[other].rank; });
            const auto first = static_cast<Index>(plan_.below.size()), count = static_cast<Index>(degree(vertex));
            for (const Index other : vertex.neighbours) {
                for (Index i = 0; i < vertices_[other].size; ++i)
                    plan_.below.push_back(vertices_[other].first_unknown + i);
            }
            plan_.nodes.push_back({vertex.first_unknown, vertex.size, first, count, plan_.entry_count, vertex.hub});
            plan_.entry_count += vertex.size * (vertex.size + count);
        }
    }

    /// Where the rows of `later` begin in the panel of `earlier`. The two may be the same vertex.
    [[nodiscard]] Index block_at(Index later, Index earlier) const {
        const Vertex& owner = vertices_[earlier];
        Index row = 0;
        if (later != earlier) {
            row = owner.size;
            for (std::size_t i = 0; owner.neighbours[i] != later; ++i) row += vertices_[owner.neighbours[i]].size;
        }
        return plan_.nodes[owner.rank].first_entry + row * owner.size;
    }

    void list_updates(const Vertex& vertex) {
        std::vector<Index> blocks;
        for (const Index later : vertex.neighbours) {
            blocks.push_back(0);
            for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i] = block_at(later, vertex.neighbours[i]);
            for (Index row = 0; row < vertices_[later].size; ++row) {
                for (std::size_t i = 0; i < blocks.size(); ++i) {
                    const Index size = vertices_[vertex.neighbours[i]].size;
                    const Index columns = i + 1 < blocks.size() ? size : row + 1;
                    for (Index column = 0; column < columns; ++column)
                        plan_.updates.push_back(blocks[i] + row * size + column);
                }
            }
        }
    }

    void list_linear_couplings(const Plan::Coupling& block) {
        const auto& [later, earlier, body, first_entry] = block;
        for (Index i = 0; i < later.row_count; ++i) {
            for (Index j = 0; j < earlier.row_count && (later.first_row != earlier.first_row || j <= i); ++j) {
                const Index row = later.first_row + i, column = earlier.first_row + j;
                const RowKind widest = std::max(plan_.row_kinds[row], plan_.row_kinds[column]);
                if (widest == RowKind::Turn) continue;
                if (widest != RowKind::Travel && plan_.row_kinds[row] != plan_.row_kinds[column]) continue;
                plan_.linear_couplings.push_back(
                    {row, column, body, first_entry + i * earlier.row_count + j, later.side != earlier.side});
            }
        }
    }

    void list_blocks(Index body) {
        const auto side_of = [&](End end) {
            return Plan::Side{vertices_[end.vertex].first_unknown, vertices_[end.vertex].size, end.side};
        };
        const Index hub = hubs_[body];
        for (const End& end : ends_[body]) {
            const Vertex& link = vertices_[end.vertex];
            if (hub == no_index) {
                for (const End& other : ends_[body]) {
                    if (vertices_[other.vertex].rank > link.rank) continue;
                    plan_.couplings.push_back({side_of(end), side_of(other), body, block_at(end.vertex, other.vertex)});
                    list_linear_couplings(plan_.couplings.back());
                }
            } else if (link.rank < vertices_[hub].rank) {
                plan_.spokes.push_back({side_of(end), block_at(hub, end.vertex), 1, link.size});
            } else {
                plan_.spokes.push_back({side_of(end), block_at(end.vertex, hub), hub_size, 1});
            }
        }
    }

    Plan plan_;
    std::size_t budget_ = base_work_budget;
    std::vector<Attached> attached_;  ///< By body.
    std::vector<Vertex> vertices_;
    std::vector<Index> order_;
    std::vector<std::vector<End>> ends_;  ///< The links at each body. Empty for an immovable body.
    std::vector<Index> hubs_;             ///< Each body's hub vertex, or `no_index`.
};

}  // namespace

Index LinkShape::rows() const { return points + locked() + static_cast<Index>(std::popcount(free_rows)); }

std::optional<Plan> make_plan(std::span<const LinkShape> links) { return Planner(links).finish(); }

}  // namespace tumble::physics
