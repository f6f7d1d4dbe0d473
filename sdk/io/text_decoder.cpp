#include "sdk/io/text_decoder.hpp"

#include <array>
#include <utility>

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

namespace tumble {

struct TextDecoder::Encoding {
    const char* name;
    /// Reads one character, and returns whether it is valid. Null for UTF-8, which needs no conversion.
    bool (*read)(rapidjson::MemoryStream& bytes, unsigned& code);
};

namespace {

/// The most bytes that a character takes, and the number that RapidJSON needs to see to detect an encoding.
constexpr std::size_t max_character_bytes = 4;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's Stream concept fixes these names.
template <class Utf>
struct CodeUnitStream {
    using Ch = typename Utf::Ch;
    Ch Take() { return Utf::Take(bytes); }
    rapidjson::MemoryStream& bytes;
};

struct AppendingStream {
    using Ch = char;
    void Put(char byte) { text += byte; }
    std::string& text;
};
// NOLINTEND(readability-identifier-naming)

template <class Utf>
bool read_character(rapidjson::MemoryStream& bytes, unsigned& code) {
    CodeUnitStream<Utf> units{bytes};
    return Utf::Decode(units, &code);
}

/// Indexed by rapidjson::UTFType.
constexpr std::array<TextDecoder::Encoding, 5> encodings{{
    {"UTF-8", nullptr},
    {"UTF-16LE", read_character<rapidjson::UTF16LE<std::uint16_t>>},
    {"UTF-16BE", read_character<rapidjson::UTF16BE<std::uint16_t>>},
    {"UTF-32LE", read_character<rapidjson::UTF32LE<>>},
    {"UTF-32BE", read_character<rapidjson::UTF32BE<>>},
}};

/// RapidJSON goes by the byte-order mark, or else by the zero bytes of the first two characters (RFC 4627).
rapidjson::UTFType detect_encoding(std::string head, rapidjson::UTFType if_unsure) {
    head.resize(max_character_bytes, ' ');
    rapidjson::MemoryStream bytes(head.data(), head.size());
    return rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>(bytes, if_unsure).GetType();
}

}  // namespace

Result<std::string> TextDecoder::decode(std::string bytes, bool last) {
    if (encoding_ == nullptr) {
        // Only the first character of a file is sure to be ASCII: a config may start with "#" and a word of Japanese.
        // So what RapidJSON makes of that character twice over is its default for the real start.
        const std::string first = bytes.substr(0, 2);
        encoding_ =
            &encodings.at(detect_encoding(bytes.substr(0, 4), detect_encoding(first + first, rapidjson::kUTF8)));
    }
    const bool at_start = offset_ == 0;
    std::string text;
    if (encoding_->read == nullptr) {
        offset_ += bytes.size();
        text = std::move(bytes);
    } else {
        bytes.insert(0, held_back_);
        const std::size_t size = bytes.size();
        // With this padding, a character that is cut short is seen to end past `size`.
        bytes.append(max_character_bytes, '\0');
        rapidjson::MemoryStream in(bytes.data(), bytes.size());
        AppendingStream out{text};
        std::size_t done = 0;
        for (unsigned code = 0; done < size; done = in.Tell()) {
            const bool valid = encoding_->read(in, code);
            const bool cut_short = in.Tell() > size;
            if (cut_short && !last) break;
            if (cut_short || !valid) {
                return fail("byte " + std::to_string(offset_ + done) + " is not valid " + encoding_->name);
            }
            rapidjson::UTF8<>::Encode(out, code);
        }
        held_back_ = bytes.substr(done, size - done);
        offset_ += done;
    }
    constexpr std::string_view mark = "\uFEFF";
    if (at_start && text.starts_with(mark)) text.erase(0, mark.size());
    return text;
}

}  // namespace tumble
