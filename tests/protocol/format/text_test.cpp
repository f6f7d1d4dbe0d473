#include "protocol/message/text.hpp"

#include <array>

#include <gtest/gtest.h>

namespace tumble {
namespace {

using namespace std::string_literals;

TEST(Text, OnlyWellFormedUtf8WithoutControlsIsPrintable) {
    EXPECT_TRUE(is_printable("a \u00E9 \u7403 \U0001F3B1"));
    for (const char* bad : {"\n", "\x7F", "\xC2\x9B", "\x80", "\xC3", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
        EXPECT_FALSE(is_printable(bad)) << escape(bad);
    }
}

TEST(Text, ACutLeavesNoPartOfACharacter) {
    const std::string text = "a\u7403b";
    EXPECT_EQ(first_bytes(text, 3), "a");
    EXPECT_EQ(first_bytes(text, 4), "a\u7403");
    EXPECT_EQ(first_bytes(text, 9), text);
}

TEST(Text, ANumberMustBeTheWholeTextAndFit) {
    EXPECT_EQ(parse_number<std::uint16_t>("65535"), 65535);
    EXPECT_EQ(parse_number<double>("-1.5e2"), -150);
    for (const char* bad : {"", "65536", "-1", "7 ", "7x"}) EXPECT_FALSE(parse_number<std::uint16_t>(bad)) << bad;
}

TEST(Text, QuotingEscapesAndCutsAtAWholeCharacter) {
    EXPECT_EQ(quote("\u00E9\x1B[2J\xFF"), "\"\u00E9\\x1b[2J\\xff\"");
    const std::string start = std::string(127, 'a') + "\u7403";
    EXPECT_EQ(quote(start + std::string(5000, 'b')), '"' + start + "...\"");
}

TEST(Text, NearestCoversSlipsAndAbbreviations) {
    constexpr std::array<std::string_view, 4> keys{"mass", "position", "rotation", "restitution"};
    EXPECT_EQ(nearest("restitutoin", keys), "restitution");
    EXPECT_EQ(nearest("pos", keys), "position");
    EXPECT_EQ(nearest("Mass", keys), "mass");
}

TEST(Text, EveryUnicodeEncodingGivesTheSameText) {
    for (const std::string& saved :
         {"{\xC3\xA9"s, "\xEF\xBB\xBF{\xC3\xA9"s, "\xFF\xFE{\0\xE9\0"s, "\xFE\xFF\0{\0\xE9"s, "{\0\xE9\0"s,
          "\0{\0\xE9"s, "\xFF\xFE\0\0{\0\0\0\xE9\0\0\0"s, "\0\0\xFE\xFF\0\0\0{\0\0\0\xE9"s}) {
        EXPECT_EQ(to_utf8(saved), "{\u00E9"s) << escape(saved);
    }
    EXPECT_EQ(to_utf8("\xFF\xFE{\0x"s).error().message, "byte 4 is not valid UTF-16LE");
}

TEST(Text, AFileThatCannotBeUsedSaysWhy) {
    EXPECT_EQ(read_text_file(SCHEMA_FOLDER "/none", 10).error().message, "cannot be read: No such file or directory");
    EXPECT_EQ(read_text_file(SCHEMA_FOLDER, 10).error().message, "cannot be read: Is a directory");
    for (const char* large : {SCHEMA_FOLDER "/body.fbs", "/dev/zero"}) {
        EXPECT_EQ(read_text_file(large, 10).error().message, "is larger than the limit of 10 bytes");
    }
}

}  // namespace
}  // namespace tumble
