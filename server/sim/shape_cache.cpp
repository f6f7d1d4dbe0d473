#include "server/sim/shape_cache.hpp"

#include <algorithm>

#include "protocol/message/descriptions.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/scale.hpp"

namespace tumble {
namespace {

template <class T>
void mix_into(std::size_t& hash, const T& value) {
    if constexpr (reflect::Record<T>) {
        reflect::for_each_field<T>([&](const auto& field) { mix_into(hash, value.*field.member); });
    } else if constexpr (reflect::Union<T>) {
        mix_into(hash, value.index());
        std::visit([&](const auto& member) { mix_into(hash, member); }, value);
    } else if constexpr (reflect::Optional<T>) {
        if (value) mix_into(hash, *value);
    } else if constexpr (std::is_same_v<T, Vec3>) {
        for (const double part : {value.x, value.y, value.z}) mix_into(hash, part);
    } else if constexpr (std::is_same_v<T, Quat>) {
        for (const double part : {value.x, value.y, value.z, value.w}) mix_into(hash, part);
    } else if constexpr (reflect::List<T> || reflect::Tuple<T>) {
        // A sample of a long list, so that one more body on a big mesh costs no pass over it.
        constexpr std::size_t sample = 64;
        mix_into(hash, value.size());
        for (std::size_t i = 0; i < value.size(); i += value.size() / sample + 1) mix_into(hash, value[i]);
    } else {
        hash = hash * 31 + std::hash<T>{}(value);
    }
}

bool names_hull_file(const Shape& shape) {
    if (const auto* compound = std::get_if<Compound>(&shape))
        return std::ranges::any_of(compound->children, names_hull_file, &CompoundChild::shape);
    const auto* hull = std::get_if<Hull>(&shape);
    return hull != nullptr && !hull->file.empty();
}

auto refuse_hull_file() { return physics::refuse("file", "is for scene files alone; send a hull's points"); }

}  // namespace

std::size_t ShapeCache::Hash::operator()(const Shape& shape) const {
    std::size_t hash = 0;
    mix_into(hash, shape);
    return hash;
}

physics::Result<physics::ShapeRef> ShapeCache::prepare(const Shape& shape) const {
    if (const auto* mesh = std::get_if<Mesh>(&shape); mesh && !mesh->file.empty()) {
        return physics::refuse("file", "is for scene files alone; send vertices and triangles");
    }
    if (names_hull_file(shape)) return refuse_hull_file();
    return apply_scale(shape).and_then([&](const Shape& scaled) {
        const auto entry = entries_.find(scaled);
        return entry != entries_.end() ? entry->second.prepared : physics::make_shape(to_physics(scaled));
    });
}

physics::Result<ShapeCache::Shared> ShapeCache::acquire(const Shape& given, physics::ShapeRef ready) {
    if (names_hull_file(given)) return refuse_hull_file();
    const physics::Result<Shape> scaled = apply_scale(given);
    if (!scaled) return tl::unexpected(scaled.error());
    const Shape& shape = *scaled;
    auto entry = entries_.find(shape);
    if (entry == entries_.end()) {
        auto prepared = ready ? std::move(ready) : prepare(shape);
        if (!prepared) return tl::unexpected(std::move(prepared.error()));
        entry = entries_.emplace(shape, Entry{std::move(*prepared)}).first;
    }
    ++entry->second.users;
    return Shared{entry->first, entry->second.prepared};
}

void ShapeCache::release(const Shape& shape) {
    const auto entry = entries_.find(shape);
    if (--entry->second.users == 0) entries_.erase(entry);
}

}  // namespace tumble
