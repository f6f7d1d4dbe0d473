// The sparse L D L^T factors of a batch of articulations. In a loop, and between a heavy body and a light one, a pivot
// is the small difference of large numbers and needs doubles. Otherwise floats do, with twice the lanes.
#if defined(TUMBLE_FACTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TUMBLE_FACTORS_INL
#undef TUMBLE_FACTORS_INL
#else
#define TUMBLE_FACTORS_INL
#endif

#include <limits>

#include "server/physics/solver/articulation_state-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

/// Works on as many of the lanes as one vector of `Real` holds.
template <class Real>
class Factors {
public:
    using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;
    static constexpr std::size_t width = hn::MaxLanes(Tag());

    HWY_INLINE Factors(const ArticulationState& state, std::size_t first_lane)
        : state_(state),
          plan_(state.plan),
          first_lane_(first_lane),
          entries_(reinterpret_cast<Wide*>(state.entries + first_lane * plan_.entry_count)),
          unknowns_(reinterpret_cast<Wide*>(state.unknowns + first_lane * plan_.unknown_count)) {}

    /// Factorises the matrix of the active rows.
    HWY_NOINLINE HWY_FLATTEN void factor() const {
        assemble();
        const Index* update = plan_.updates.data();
        for (const Plan::Node& node : plan_.nodes) {
            with_size(node.size, [&]<Index size>() HWY_ATTR { eliminate<size>(node, update); });
        }
    }

    /// Replaces the speed errors in the state's `changes` with the impulses that remove them.
    HWY_NOINLINE HWY_FLATTEN void solve() const {
        for (Index i = 0; i < plan_.row_count; ++i) unknowns_[i] = widen(state_.changes[i]);
        for (Index i = plan_.row_count; i < plan_.unknown_count; ++i) unknowns_[i] = hn::Zero(Tag());
        for (const Plan::Node& node : plan_.nodes) {
            with_size(node.size, [&]<Index size>() HWY_ATTR { substitute_forward<size>(node); });
        }
        for (std::size_t i = plan_.nodes.size(); i-- > 0;) {
            const Plan::Node& node = plan_.nodes[i];
            with_size(node.size, [&]<Index size>() HWY_ATTR { substitute_back<size>(node); });
        }
        for (Index i = 0; i < plan_.row_count; ++i) {
            float* const change = reinterpret_cast<float*>(state_.changes + i) + first_lane_;
            if constexpr (is_float) {
                hn::StoreU(unknowns_[i], Tag(), change);
            } else {
                hn::StoreU(hn::DemoteTo(FloatTag(), unknowns_[i]), FloatTag(), change);
            }
        }
    }

private:
    static constexpr bool is_float = std::is_same_v<Real, float>;
    using Wide = hn::Vec<Tag>;
    using FloatTag = hn::Rebind<float, Tag>;
    using Wide3 = std::array<Wide, 3>;

    template <class Job>
    static HWY_INLINE void with_size(Index size, const Job& job) {
        switch (size) {
            case 1: return job.template operator()<1>();
            case 2: return job.template operator()<2>();
            case 3: return job.template operator()<3>();
            case 4: return job.template operator()<4>();
            case 5: return job.template operator()<5>();
            case 6: return job.template operator()<6>();
            default: return job.template operator()<Plan::max_node_size>();
        }
    }

    [[nodiscard]] HWY_INLINE Wide widen(const Lanes& lanes) const {
        if constexpr (is_float) {
            return lanes;
        } else {
            return hn::PromoteTo(Tag(), hn::LoadU(FloatTag(), reinterpret_cast<const float*>(&lanes) + first_lane_));
        }
    }

    [[nodiscard]] HWY_INLINE Wide3 widen(const Lanes3& v) const { return {widen(v.x), widen(v.y), widen(v.z)}; }

    [[nodiscard]] HWY_INLINE Wide3 angular_of(const Plan::Side& side, Index row) const {
        return widen(state_.rows[side.first_row + row].angular[side.side]);
    }

    template <Index size>
    HWY_INLINE void couple(const Plan::Coupling& coupling) const {
        const bool diagonal = coupling.later.first_row == coupling.earlier.first_row;
        const Wide3 inverse_inertia = widen(state_.bodies[coupling.body].inverse_mass.angular);
        std::array<Wide3, size> columns;
#pragma GCC unroll 8
        for (Index column = 0; column < size; ++column) columns[column] = angular_of(coupling.earlier, column);
        Wide* entry = entries_ + coupling.first_entry;
        for (Index i = 0; i < coupling.later.row_count; ++i, entry += size) {
            const Wide3 row = angular_of(coupling.later, i);
            const Wide x = row[0] * inverse_inertia[0], y = row[1] * inverse_inertia[1],
                       z = row[2] * inverse_inertia[2];
#pragma GCC unroll 8
            for (Index column = 0; column < size; ++column) {
                if (diagonal && column > i) break;
                entry[column] += x * columns[column][0] + y * columns[column][1] + z * columns[column][2];
            }
        }
    }

    HWY_INLINE void couple(const Plan::LinearCoupling& coupling) const {
        const RowLanes &later = state_.rows[coupling.later_row], &earlier = state_.rows[coupling.earlier_row];
        const Lanes3& inverse_mass = state_.bodies[coupling.body].inverse_mass.linear;
        const RowKind kind = plan_.row_kinds[coupling.later_row];
        Wide product;
        if (kind != RowKind::Travel && kind == plan_.row_kinds[coupling.earlier_row]) {
            product = widen(kind == RowKind::PinX   ? inverse_mass.x
                            : kind == RowKind::PinY ? inverse_mass.y
                                                    : inverse_mass.z);
        } else {
            const Wide3 a = widen(state_.linear_of(later)), b = widen(state_.linear_of(earlier)),
                        w = widen(inverse_mass);
            product = a[0] * w[0] * b[0] + a[1] * w[1] * b[1] + a[2] * w[2] * b[2];
        }
        entries_[coupling.entry] += coupling.opposed ? hn::Neg(product) : product;
    }

    HWY_INLINE void assemble() const {
        std::fill_n(entries_, plan_.entry_count, hn::Zero(Tag()));
        for (const Plan::Coupling& coupling : plan_.couplings) {
            with_size(coupling.earlier.row_count, [&]<Index size>() HWY_ATTR { couple<size>(coupling); });
        }
        for (const Plan::LinearCoupling& coupling : plan_.linear_couplings) couple(coupling);
        for (const Plan::Spoke& spoke : plan_.spokes) {
            for (Index i = 0; i < spoke.link.row_count; ++i) {
                const Lanes3 for_a = state_.linear_of(state_.rows[spoke.link.first_row + i]);
                const Wide3 linear = widen(spoke.link.side == 0 ? for_a : -for_a), angular = angular_of(spoke.link, i);
                Wide* const first = entries_ + spoke.first_entry + std::size_t{i} * spoke.row_stride;
                for (std::size_t k = 0; k < 3; ++k)
                    first[k * spoke.axis_stride] += linear[k], first[(k + 3) * spoke.axis_stride] += angular[k];
            }
        }
    }

    /// One over a pivot, or 0 to leave its unknown out. Against rounding, a link's pivots are clamped to at least its
    /// compliance, and a hub's to at most minus its mass.
    [[nodiscard]] HWY_INLINE Wide inverse_pivot(const Plan::Node& node, Index i, Wide whole, Wide taken) const {
        const Wide none = hn::Zero(Tag()), one = hn::Set(Tag(), 1);
        if (i < 6 && node.hub != no_index) {
            const LaneTwist& hub = state_.bodies[node.hub].inverse_mass;
            const Wide inverse_mass = widen(i < 3 ? hub.linear : hub.angular)[i % 3];
            return inverse_mass / (inverse_mass * hn::Min(whole - taken, none) - one);
        }
        const RowLanes& row = state_.rows[node.first_unknown + i];
        const Wide pivot = hn::Max(whole - taken, whole * hn::Set(Tag(), 32 * std::numeric_limits<Real>::epsilon()));
        return hn::IfThenZeroElse(widen(row.active_bound) == none,
                                  one / (hn::Max(pivot, none) + widen(row.compliance)));
    }

    /// Leaves L in the node's panel, with the inverse of D on its diagonal, and updates the later panels.
    template <Index size>
    HWY_INLINE void eliminate(const Plan::Node& node, const Index*& update) const {
        Wide* const panel = entries_ + node.first_entry;
        std::array<Wide, size> unscaled;
        const auto reduce = [&](Wide* row, Index columns) HWY_ATTR {
#pragma GCC unroll 8
            for (Index column = 0; column < columns; ++column) {
                Wide entry = row[column];
#pragma GCC unroll 8
                for (Index k = 0; k < column; ++k) entry -= unscaled[k] * panel[column * size + k];
                unscaled[column] = entry;
                row[column] = entry * panel[column * size + column];
            }
        };
#pragma GCC unroll 8
        for (Index i = 0; i < size; ++i) {
            Wide* const row = panel + i * size;
            reduce(row, i);
            Wide taken = hn::Zero(Tag());
            for (Index k = 0; k < i; ++k) taken += unscaled[k] * row[k];
            row[i] = inverse_pivot(node, i, row[i], taken);
        }
        Wide* const below = panel + size * size;
        for (Index i = 0; i < node.below_count; ++i) {
            reduce(below + i * size, size);
            for (const Wide* row = below; row <= below + i * size; row += size) {
                Wide sum = unscaled[0] * row[0];
#pragma GCC unroll 8
                for (Index k = 1; k < size; ++k) sum += unscaled[k] * row[k];
                entries_[*update++] -= sum;
            }
        }
    }

    template <Index size>
    HWY_INLINE void substitute_forward(const Plan::Node& node) const {
        const Wide* row = entries_ + node.first_entry;
        std::array<Wide, size> own;
#pragma GCC unroll 8
        for (Index i = 0; i < size; ++i, row += size) {
            own[i] = unknowns_[node.first_unknown + i];
#pragma GCC unroll 8
            for (Index k = 0; k < i; ++k) own[i] -= row[k] * own[k];
            unknowns_[node.first_unknown + i] = own[i] * row[i];
        }
        for (Index i = 0; i < node.below_count; ++i, row += size) {
            Wide sum = row[0] * own[0];
#pragma GCC unroll 8
            for (Index k = 1; k < size; ++k) sum += row[k] * own[k];
            unknowns_[plan_.below[node.first_below + i]] -= sum;
        }
    }

    template <Index size>
    HWY_INLINE void substitute_back(const Plan::Node& node) const {
        const Wide* const panel = entries_ + node.first_entry;
        std::array<Wide, size> own;
        std::copy_n(unknowns_ + node.first_unknown, size, own.begin());
        for (Index i = 0; i < node.below_count; ++i) {
            const Wide later = unknowns_[plan_.below[node.first_below + i]];
#pragma GCC unroll 8
            for (Index k = 0; k < size; ++k) own[k] -= panel[(size + i) * size + k] * later;
        }
#pragma GCC unroll 8
        for (Index done = 0; done < size; ++done) {
            const Index i = size - 1 - done;
            unknowns_[node.first_unknown + i] = own[i];
#pragma GCC unroll 8
            for (Index k = 0; k < i; ++k) own[k] -= panel[i * size + k] * own[i];
        }
    }

    const ArticulationState& state_;
    const Plan& plan_;
    std::size_t first_lane_;
    Wide *entries_, *unknowns_;
};

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
