#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/json/document.hpp"

namespace tumble::server::gltf {

/// A place in a file's JSON, which may be empty. A value of the wrong kind is refused with the path to that place.
class Item {
public:
    Item() = default;
    Item(const json::Value* value, std::string path) : value_(value), path_(std::move(path)) {}

    explicit operator bool() const { return value_ != nullptr; }
    [[nodiscard]] const json::Value* value() const { return value_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is(json::Kind kind) const { return value_ != nullptr && value_->kind() == kind; }

    /// Empty unless this is an object that has the key.
    Item operator[](std::string_view key) const;
    [[nodiscard]] Item extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// An array's items. An empty place has none.
    [[nodiscard]] std::vector<Item> items() const;

    /// Whether it holds an index. Some exporters write -1 for none.
    [[nodiscard]] bool is_index() const { return value_ != nullptr && value_->is_number() && value_->number() >= 0; }
    /// A whole number below 2^32, so that the product of two cannot overflow.
    [[nodiscard]] std::size_t whole() const;
    [[nodiscard]] std::size_t whole_or(std::size_t fallback) const { return value_ ? whole() : fallback; }
    [[nodiscard]] double number() const;
    [[nodiscard]] double number_or(double fallback) const { return value_ ? number() : fallback; }
    [[nodiscard]] bool is_true() const { return is(json::Kind::Boolean) && value_->boolean(); }
    /// Empty unless it is a string.
    [[nodiscard]] std::string_view text() const { return is(json::Kind::String) ? value_->string() : ""; }

    [[nodiscard]] bool has_numbers(std::size_t count) const;

    template <std::size_t Count>
    [[nodiscard]] std::array<double, Count> numbers_or(std::array<double, Count> numbers) const {
        if (!value_) return numbers;
        if (!has_numbers(Count)) refuse("must be an array of " + std::to_string(Count) + " numbers");
        std::size_t next = 0;
        for (const json::Value& number : *value_) numbers[next++] = number.number();
        return numbers;
    }

    [[noreturn]] void refuse(const std::string& problem) const;

private:
    const json::Value* value_ = nullptr;
    std::string path_;
};

/// An array that other parts of the file refer to by index.
class List {
public:
    List() = default;
    explicit List(const Item& array);

    [[nodiscard]] std::size_t size() const { return values_.size(); }
    Item operator[](std::size_t index) const;

    /// The index that `reference` holds, which is refused if it is out of range.
    [[nodiscard]] std::size_t index_of(const Item& reference) const;
    [[nodiscard]] Item at(const Item& reference) const { return (*this)[index_of(reference)]; }

private:
    std::vector<const json::Value*> values_;
    std::string path_;
};

}  // namespace tumble::server::gltf
