#include "protocol/json/write.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "protocol/json/document.hpp"

namespace tumble::json {
namespace {

template <class Number>
void write_digits(std::string& out, Number value) {
    std::array<char, 32> digits;
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

void write_numbers(std::string& out, std::initializer_list<double> numbers) {
    out += '[';
    for (const double number : numbers) {
        separate(out);
        write(out, number);
    }
    out += ']';
}

}  // namespace

void write(std::string& out, bool value) { out += value ? "true" : "false"; }
void write(std::string& out, std::uint64_t value) { write_digits(out, value); }
void write(std::string& out, double value) { std::isfinite(value) ? write_digits(out, value) : void(out += "null"); }
void write(std::string& out, const Vec3& vector) { write_numbers(out, {vector.x, vector.y, vector.z}); }

void write(std::string& out, const Quat& rotation) {
    write_numbers(out, {rotation.x, rotation.y, rotation.z, rotation.w});
}

void write(std::string& out, std::string_view text) {
    out += '"';
    for (const char next : text) {
        const auto byte = static_cast<unsigned char>(next);
        if (byte < 0x20) {
            out += {'\\', 'u', '0', '0', "01"[byte / 16], "0123456789abcdef"[byte % 16]};
            continue;
        }
        if (next == '"' || next == '\\') out += '\\';
        out += next;
    }
    out += '"';
}

std::string text_of(const Value& value) {
    switch (value.kind()) {
        case Kind::Null: return "null";
        case Kind::Boolean: return to_text(value.boolean());
        case Kind::Unsigned: return to_text(value.whole());
        case Kind::Number: return to_text(value.number());
        case Kind::String: return to_text(value.string());
        case Kind::Array:
        case Kind::Object: break;
    }
    const bool object = value.kind() == Kind::Object;
    std::string out(1, object ? '{' : '[');
    std::size_t count = 0;
    for (const Value& item : value) {
        if (count > 0) out += object && count % 2 == 1 ? ':' : ',';
        out += text_of(item);
        ++count;
    }
    return out + (object ? '}' : ']');
}

}  // namespace tumble::json
