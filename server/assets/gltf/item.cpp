#include "server/assets/gltf/item.hpp"

#include <limits>

#include "protocol/json/read.hpp"
#include "server/assets/gltf/refusal.hpp"

namespace tumble::server::gltf {

Item Item::operator[](std::string_view key) const {
    const json::Value* found = is(json::Kind::Object) ? value_->find(key) : nullptr;
    return {found, path_.empty() ? std::string(key) : path_ + '.' + std::string(key)};
}

std::vector<Item> Item::items() const {
    const List list(*this);
    std::vector<Item> all;
    all.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) all.push_back(list[i]);
    return all;
}

std::size_t Item::whole() const {
    if (!value_) refuse("is required");
    std::uint64_t out = 0;
    if (const Check fault = json::read_whole(*value_, std::numeric_limits<std::uint32_t>::max(), out))
        refuse(fault->problem);
    return out;
}

double Item::number() const {
    if (!value_) refuse("is required");
    if (!value_->is_number()) refuse(json::mismatch("a number", *value_).problem);
    return value_->number();
}

bool Item::has_numbers(std::size_t count) const {
    if (!is(json::Kind::Array) || value_->size() != count) return false;
    for (const json::Value& item : *value_) {
        if (!item.is_number()) return false;
    }
    return true;
}

void Item::refuse(const std::string& problem) const { gltf::refuse(path_ + ": " + problem); }

List::List(const Item& array) : path_(array.path()) {
    if (!array) return;
    if (!array.is(json::Kind::Array)) array.refuse(json::mismatch("an array", *array.value()).problem);
    values_.reserve(array.value()->size());
    for (const json::Value& item : *array.value()) values_.push_back(&item);
}

Item List::operator[](std::size_t index) const { return {values_[index], path_ + '[' + std::to_string(index) + ']'}; }

std::size_t List::index_of(const Item& reference) const {
    const std::size_t index = reference.whole();
    if (index >= size()) reference.refuse(path_ + '[' + std::to_string(index) + "] does not exist");
    return index;
}

}  // namespace tumble::server::gltf
