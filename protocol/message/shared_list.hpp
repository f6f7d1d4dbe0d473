#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

namespace tumble {

/// An immutable list whose copies share the items, so copying is cheap however long it is.
template <class T>
class SharedList {
public:
    using value_type = T;  // NOLINT(readability-identifier-naming): as in the standard containers

    SharedList() = default;
    SharedList(std::vector<T> items) : items_(std::make_shared<const std::vector<T>>(std::move(items))) {}
    SharedList(std::initializer_list<T> items) : SharedList(std::vector<T>(items)) {}

    [[nodiscard]] const std::vector<T>& items() const {
        static const std::vector<T> none;
        return items_ ? *items_ : none;
    }

    [[nodiscard]] const T* data() const { return items().data(); }
    [[nodiscard]] std::size_t size() const { return items().size(); }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size(); }
    const T& operator[](std::size_t index) const { return items()[index]; }

    bool operator==(const SharedList& other) const { return items_ == other.items_ || items() == other.items(); }

private:
    std::shared_ptr<const std::vector<T>> items_;
};

}  // namespace tumble
