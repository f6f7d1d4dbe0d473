#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tumble::json {

enum class Kind : std::uint8_t { Null, Boolean, Unsigned, Number, String, Array, Object };

/// One value of JSON's data model, without access to its children. It is the base of a document's values and of a
/// script's, so that both are read by the same code.
class Node {
public:
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is_number() const { return kind_ == Kind::Unsigned || kind_ == Kind::Number; }

    // Each of these accessors requires a value of the matching kind.
    [[nodiscard]] bool boolean() const { return as_.whole != 0; }
    [[nodiscard]] std::uint64_t whole() const { return as_.whole; }
    [[nodiscard]] double number() const { return kind_ == Kind::Number ? as_.number : static_cast<double>(as_.whole); }
    [[nodiscard]] std::string_view string() const { return {as_.text, size_}; }

    /// The number of items in an array.
    [[nodiscard]] std::size_t size() const { return size_; }

protected:
    Kind kind_ = Kind::Null;
    std::uint32_t size_ = 0;
    union {
        std::uint64_t whole = 0;
        double number;
        const char* text;
    } as_;
};

}  // namespace tumble::json
