#include "protocol/json/read.hpp"

#include <array>
#include <cmath>

#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"

namespace tumble::json {
namespace {

std::string summary_of(const Value& value) {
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

Check read_numbers(const Value& value, std::string_view form, std::initializer_list<double*> numbers) {
    if (value.kind() != Kind::Array || value.size() != numbers.size()) return mismatch(form, value);
    std::size_t index = 0;
    for (const Value& item : value) {
        if (Check fault = read(item, *numbers.begin()[index])) return inside(index, std::move(fault));
        ++index;
    }
    return {};
}

template <class Id>
Check read_reference(const Value& value, std::string_view wanted, std::variant<Id, std::string>& out) {
    if (value.is_number()) return read(value, out.template emplace<Id>());
    if (value.kind() != Kind::String) return mismatch(wanted, value);
    out = std::string(value.string());
    return {};
}

bool is_among(Words words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

}  // namespace

Fault mismatch(std::string_view wanted, const Value& value) {
    return {"must be " + std::string(wanted) + ", not " + summary_of(value)};
}

Check check_keys(const Value& value, Words known, Words also_known) {
    if (value.kind() != Kind::Object) return mismatch("an object", value);
    for (auto at = value.begin(); at != value.end(); ++ ++at) {
        const std::string_view key = (*at).string();
        if (!is_among(known, key) && !is_among(also_known, key)) {
            std::vector<std::string_view> all(known.begin(), known.end());
            all.insert(all.end(), also_known.begin(), also_known.end());
            return Fault{describe_unknown("key", key, all)};
        }
        for (auto earlier = value.begin(); earlier != at; ++ ++earlier) {
            if ((*earlier).string() == key) return Fault{"is given twice", std::string(key)};
        }
    }
    return {};
}

Check read_word(const Value& value, Words words, std::size_t& out) {
    const auto found = value.kind() == Kind::String ? std::ranges::find(words, value.string()) : words.end();
    if (found != words.end()) {
        out = static_cast<std::size_t>(found - words.begin());
        return {};
    }
    std::string wanted = "one of";
    for (const std::string_view word : words) wanted += (word == words.front() ? " " : ", ") + quote(word);
    return mismatch(wanted, value);
}

Check read_whole(const Value& value, std::uint64_t most, std::uint64_t& out) {
    constexpr double largest_exact = 0x1p53;
    const double number = value.kind() == Kind::Number ? value.number() : -1;
    const bool exact = number >= 0 && number <= largest_exact && number == std::floor(number);
    if (exact || value.kind() == Kind::Unsigned) {
        out = exact ? static_cast<std::uint64_t>(number) : value.whole();
        if (out <= most) return {};
    }
    return mismatch("a whole number from 0 to " + std::to_string(most), value);
}

Check read(const Value& value, bool& out) {
    if (value.kind() != Kind::Boolean) return mismatch("true or false", value);
    out = value.boolean();
    return {};
}

Check read(const Value& value, double& out) {
    if (!value.is_number()) return mismatch("a number", value);
    out = value.number();
    return {};
}

Check read(const Value& value, float& out) {
    if (!value.is_number()) return mismatch("a number", value);
    if (std::abs(value.number()) > std::numeric_limits<float>::max()) return Fault{"is too large"};
    out = static_cast<float>(value.number());
    return {};
}

Check read(const Value& value, std::string& out) {
    if (value.kind() != Kind::String) return mismatch("a string", value);
    out = value.string();
    return {};
}

Check read(const Value& value, Vec3& out) { return read_numbers(value, "[x, y, z]", {&out.x, &out.y, &out.z}); }

Check read(const Value& value, Quat& out) {
    return read_numbers(value, "[x, y, z, w]", {&out.x, &out.y, &out.z, &out.w});
}

Check read(const Value& value, BodyRef& out) { return read_reference(value, "a body's name or id", out); }
Check read(const Value& value, JointRef& out) { return read_reference(value, "a joint's name or id", out); }

}  // namespace tumble::json
