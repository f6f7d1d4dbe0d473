#include <gtest/gtest.h>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "sdk/io/text_decoder.hpp"

namespace tumble {
namespace {

/// The bytes of a string of UTF-16 or UTF-32 code units.
template <class Unit>
std::string serialized(const std::basic_string<Unit>& units, bool big_endian) {
    std::string bytes;
    for (const Unit unit : units) {
        for (std::size_t i = 0; i < sizeof unit; ++i) {
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
        }
    }
    return bytes;
}

/// One text, as the compiler encodes it.
struct EncodedText {
    std::string utf8;
    std::u16string utf16;
    std::u32string utf32;

    [[nodiscard]] std::vector<std::string> saved_forms() const {
        std::vector<std::string> forms{utf8, "\uFEFF" + utf8};
        for (const bool big_endian : {false, true}) {
            forms.insert(forms.end(), {serialized(utf16, big_endian), serialized(u"\uFEFF" + utf16, big_endian),
                                       serialized(utf32, big_endian), serialized(U"\uFEFF" + utf32, big_endian)});
        }
        return forms;
    }
};

TEST(TextFile, EveryUnicodeEncodingGivesTheSameText) {
    for (const EncodedText& text : std::vector<EncodedText>{
             {"", u"", U""},
             {"\n", u"\n", U"\n"},
             {"{\u00E9", u"{\u00E9", U"{\u00E9"},
             {"#\u7403\n", u"#\u7403\n", U"#\u7403\n"},
             {"#\u4E00\n", u"#\u4E00\n", U"#\u4E00\n"},
             {"-- \U0001F3B1", u"-- \U0001F3B1", U"-- \U0001F3B1"},
         }) {
        for (const std::string& saved : text.saved_forms()) EXPECT_EQ(to_utf8(saved), text.utf8) << escape(saved);
    }
}

TEST(TextFile, AStreamMayBeCutWithinACharacter) {
    const EncodedText text{"ab\u7403\U0001F3B1\n", u"ab\u7403\U0001F3B1\n", U"ab\u7403\U0001F3B1\n"};
    for (const std::string& saved : text.saved_forms()) {
        TextDecoder decoder;
        std::string decoded = decoder.decode(saved.substr(0, 4), false).value();
        for (const char byte : saved.substr(4)) decoded += decoder.decode({byte}, false).value();
        EXPECT_EQ(decoded, text.utf8) << escape(saved);
        EXPECT_EQ(decoder.decode("", true), "");
    }
}

TEST(TextFile, AStrayByteInUtf8IsLeftToTheFormat) { EXPECT_EQ(to_utf8("# carr\xE9\n"), "# carr\xE9\n"); }

TEST(TextFile, BrokenUtf16IsRefusedWithItsOffset) {
    const std::string start = serialized<char16_t>(u"\uFEFF{", false);
    for (const std::string& rest :
         {std::string("x"), serialized<char16_t>({0xD83C}, false), serialized<char16_t>({0xD83C, u'a'}, false),
          serialized<char16_t>({0xDFB1}, false)}) {
        EXPECT_EQ(to_utf8(start + rest).error().message, "byte 4 is not valid UTF-16LE") << escape(rest);
    }
}

TEST(TextFile, AFileThatCannotBeUsedSaysWhy) {
    EXPECT_EQ(read_text_file(SCENE_FOLDER "/none", 10).error().message, "cannot be read: No such file or directory");
    EXPECT_EQ(read_text_file(SCENE_FOLDER, 10).error().message, "cannot be read: Is a directory");
    for (const char* large : {SCENE_FOLDER "/demo.json", "/dev/zero"}) {
        EXPECT_EQ(read_text_file(large, 10).error().message, "is larger than the limit of 10 bytes");
    }
}

}  // namespace
}  // namespace tumble
