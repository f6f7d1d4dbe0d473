#include "protocol/json/read.hpp"

#include <cmath>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"

namespace tumble::json {
namespace {

std::string summary_of(const Node& value) {
    switch (value.kind()) {
        case Kind::Null: return "null";
        case Kind::Boolean: return to_text(value.boolean());
        case Kind::Unsigned: return to_text(value.whole());
        case Kind::Number: return to_text(value.number());
        case Kind::String: return "the string " + quote(value.string());
        case Kind::Array: return "an array of " + std::to_string(value.size());
        case Kind::Object: break;
    }
    return "an object";
}

template <class Id>
Check read_reference(const Node& value, std::string_view wanted, std::variant<Id, std::string>& out) {
    if (value.is_number()) {
        std::uint64_t id = 0;
        Check check = read_whole(value, std::numeric_limits<std::uint64_t>::max(), id);
        out = Id{id};
        return check;
    }
    if (value.kind() != Kind::String) return mismatch(wanted, value);
    out = std::string(value.string());
    return {};
}

}  // namespace

Fault mismatch(std::string_view wanted, const Node& value) {
    return {"must be " + std::string(wanted) + ", not " + summary_of(value)};
}

Fault unknown_key(std::string_view key, Words known, Words also_known) {
    std::vector<std::string_view> all(known.begin(), known.end());
    all.insert(all.end(), also_known.begin(), also_known.end());
    return {describe_unknown("key", key, all)};
}

Check read_word(const Node& value, Words words, std::size_t& out) {
    const auto found = value.kind() == Kind::String ? std::ranges::find(words, value.string()) : words.end();
    if (found != words.end()) {
        out = static_cast<std::size_t>(found - words.begin());
        return {};
    }
    std::string wanted = "one of";
    for (const std::string_view word : words) wanted += (word == words.front() ? " " : ", ") + quote(word);
    return mismatch(wanted, value);
}

Check read_whole(const Node& value, std::uint64_t max, std::uint64_t& out) {
    constexpr double largest_exact = 0x1p53;
    const double number = value.kind() == Kind::Number ? value.number() : -1;
    const bool exact = number >= 0 && number <= largest_exact && number == std::floor(number);
    if (exact || value.kind() == Kind::Unsigned) {
        out = exact ? static_cast<std::uint64_t>(number) : value.whole();
        if (out <= max) return {};
    }
    return mismatch("a whole number from 0 to " + std::to_string(max), value);
}

Check read_scalar(const Node& value, bool& out) {
    if (value.kind() != Kind::Boolean) return mismatch("true or false", value);
    out = value.boolean();
    return {};
}

Check read_scalar(const Node& value, double& out) {
    if (!value.is_number()) return mismatch("a number", value);
    out = value.number();
    return {};
}

Check read_scalar(const Node& value, float& out) {
    if (!value.is_number()) return mismatch("a number", value);
    if (std::abs(value.number()) > std::numeric_limits<float>::max()) return Fault{"is too large"};
    out = static_cast<float>(value.number());
    return {};
}

Check read_scalar(const Node& value, std::string& out) {
    if (value.kind() != Kind::String) return mismatch("a string", value);
    out = value.string();
    return {};
}

Check read_scalar(const Node& value, BodyRef& out) { return read_reference(value, "a body's name or id", out); }
Check read_scalar(const Node& value, JointRef& out) { return read_reference(value, "a joint's name or id", out); }

}  // namespace tumble::json
