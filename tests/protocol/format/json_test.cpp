#include <bit>
#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "protocol/json/lines.hpp"
#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"
#include "tests/protocol/format/samples.hpp"

namespace tumble {
namespace {

using testing::StartsWith;

template <class T>
Result<T> from_json(const std::string& text) {
    const auto document = json::Document::parse(text);
    if (!document) return tl::unexpected(document.error());
    T value{};
    if (const Check fault = json::read(document->root(), value)) return fail(fault->message());
    return value;
}

template <class T = Command>
std::string json_refusal(const std::string& text) {
    const auto value = from_json<T>(text);
    return value ? "accepted" : value.error().message;
}

TEST(Json, CommandsSurviveWritingAndReading) {
    for (const Command& command : sample_commands()) EXPECT_EQ(from_json<Command>(json::to_text(command)), command);
}

TEST(Json, AScaleMayBeOneNumberAndAMotorKeepsWhatIsLeftOut) {
    EXPECT_EQ(from_json<Shape>(R"({"type": "sphere", "radius": 1, "scale": 2})"), Shape(Sphere{1, Scale{2, 2, 2}}));
    EXPECT_EQ(from_json<Command>(R"({"type": "set_motor", "joint": "j", "speed": 0, "target": [0, 1, 0, 0]})"),
              Command(SetMotor{.joint = "j", .target_rotation = Quat{0, 1, 0, 0}, .keep_max_force = true}));
}

TEST(Json, NumbersRoundTrip) {
    std::mt19937_64 random(2);
    for (int round = 0; round < 20'000; ++round) {
        const auto number = std::bit_cast<double>(random());
        if (!std::isfinite(number)) continue;
        ASSERT_EQ(from_json<double>(json::to_text(number)), number);
    }
    EXPECT_EQ(json::to_text(0.1), "0.1");
    EXPECT_EQ(json::to_text(double{NAN}), "null");
}

TEST(Json, AllowsCommentsTrailingCommasAndNull) {
    EXPECT_EQ(
        from_json<Command>("// push\r\n{\"type\": \"force\", /* \" ] */ \"body\": \"a//b,]\\\"\", \"point\": null,"
                           "\"force\": [1, 2, 3, /**/ ], \"ticks\": 6.0e1, // why\n}"),
        Command(Force{"a//b,]\"", {1, 2, 3}, {}, 60}));
}

TEST(Json, SyntaxErrorsGiveLineAndColumn) {
    EXPECT_THAT(json_refusal("{\n/* a\nb */ \"\u00E9\": }"), StartsWith("line 3, column 11: unexpected '}'"));
    EXPECT_THAT(json_refusal("[,]"), StartsWith("line 1, column 2: "));
    EXPECT_THAT(json_refusal("[1,,]"), StartsWith("line 1, column 4: "));
    EXPECT_THAT(json_refusal(""), StartsWith("line 1, column 1: unexpected end of input"));
    EXPECT_THAT(json_refusal("\"\\"), StartsWith("line 1, column 3: "));
    EXPECT_EQ(json_refusal("{} /* x"), "line 1, column 4: this comment never ends");
    EXPECT_EQ(json_refusal("[1e999]"), "line 1, column 2: this number is too large");
    EXPECT_EQ(json_refusal(std::string("{}\0x", 4)), "line 1, column 3: unexpected zero byte");
    EXPECT_EQ(json_refusal("\"caf\xE9\""), "line 1, column 5: this text is not UTF-8; save the file as UTF-8");
}

TEST(Json, SyntaxErrorsSayWhatWasExpected) {
    EXPECT_EQ(json_refusal(R"({"a": 1 "b": 2})"), "line 1, column 9: unexpected '\"'; expected ',' or '}'");
    EXPECT_EQ(json_refusal(R"({"a" 1})"), "line 1, column 6: expected ':'");
    EXPECT_EQ(json_refusal("[1"), "line 1, column 3: unexpected end of input; expected ',' or ']'");
    EXPECT_EQ(json_refusal("[1.]"), "line 1, column 4: unexpected ']'; expected a digit");
    EXPECT_EQ(json_refusal("[2e308]"), "line 1, column 2: this number is too large");
    EXPECT_EQ(json_refusal(R"(["/*", /**/ /* x)"), "line 1, column 13: this comment never ends");
    EXPECT_EQ(json_refusal("/ x"), "line 1, column 2: a comment starts with // or /*");
    EXPECT_THAT(json_refusal("\"a\nb\""), StartsWith("line 1, column 3: expected a closing quote"));
    for (const char* half : {R"("\uD83C")", R"("\uDFB1")"}) {
        EXPECT_THAT(json_refusal(half), testing::EndsWith("only half of a surrogate pair"));
    }
}

TEST(Json, ACommentMayHoldAnyByteAndEndAtAnyLineEnd) {
    using namespace std::string_literals;
    EXPECT_EQ(from_json<double>("\uFEFF// caf\xE9\0\r/* ** */ 1.5 // end"s), 1.5);
}

TEST(Json, ExtremeNumbersAreRoundedToTheNearestDouble) {
    EXPECT_EQ(from_json<double>("4.9e-324"), std::numeric_limits<double>::denorm_min());
    EXPECT_EQ(from_json<double>("1e-99999999999"), 0);
    EXPECT_EQ(from_json<double>("18446744073709551616"), 0x1p64);
    EXPECT_EQ(from_json<double>("9007199254740993.000000000000000000001"), 0x1p53 + 2);
    EXPECT_FALSE(std::signbit(from_json<double>("-0").value()));
    EXPECT_TRUE(std::signbit(from_json<double>("-0.0").value()));
}

TEST(Json, NestingIsBounded) {
    EXPECT_TRUE(json::Document::parse(std::string(64, '[') + std::string(64, ']')));
    EXPECT_EQ(json_refusal(std::string(1'000'000, '[')), "line 1, column 65: nested deeper than the limit of 64");
}

TEST(Json, RefusalsNameThePathAndTheCause) {
    EXPECT_EQ(json_refusal(R"({"type": "spawn", "body": {"shape": {"type": "sphere", "raduis": 1}}})"),
              R"(body.shape: unknown key "raduis"; the nearest is "radius")");
    EXPECT_EQ(json_refusal(R"({"type": "spawn", "body": {"shape": {"type": "sphere"}}})"),
              "body.shape.radius: is required");
    EXPECT_EQ(json_refusal(R"({"type": "despawn", "body": "a", "body": "b"})"), "body: is given twice");
    EXPECT_EQ(json_refusal(R"({"body": "a"})"), "type: is required");
    EXPECT_EQ(json_refusal(R"({"type": "set", "body": "a", "position": [1, 2]})"),
              "position: must be [x, y, z], not an array of 2");
    EXPECT_EQ(json_refusal(R"({"type": "set", "body": "a", "position": [1, "2", 3]})"),
              R"(position[1]: must be a number, not the string "2")");
    EXPECT_EQ(json_refusal<Motion>(R"("fixed")"),
              R"(must be one of "dynamic", "static", "kinematic", not the string "fixed")");
}

TEST(Json, CountsAreWholeAndInRange) {
    EXPECT_EQ(from_json<std::uint32_t>("4294967295"), 0xFFFF'FFFF);
    for (const std::string text : {"4294967296", "-1", "1.5", "1e+30", "true"}) {
        EXPECT_EQ(json_refusal<std::uint32_t>(text), "must be a whole number from 0 to 4294967295, not " + text);
    }
}

TEST(JsonLines, HaveTheDocumentedForm) {
    std::string out;
    json::begin_state(out, 60, 0x9F2C);
    json::add_body(out, {.name = "ball"}, {{1, 2, 3}, {}, {0, -0.5, 0}, {}, true});
    json::end_state(out);
    const std::array<std::string, 4> bodies{"", "ball", "floor", "zone"};
    const json::Names names{[&](BodyId body) { return bodies.at(slot_of(body)); }, {}};
    json::write_event(out, {58, EventKind::ContactBegin, BodyId{2}, BodyId{1}, {1, 0, 0}, {0, 1, 0}, 9.4, 8860}, names);
    json::write_event(out, {59, EventKind::TriggerExit, BodyId{3}, BodyId{1}}, names);
    json::write_result(out, {60, "", BodyId{1}}, {"\"r1\""}, Answer::None, names);
    json::write_result(out, {61, "no body named \"bal\""}, {}, Answer::None, names);
    json::write_summary(out, {120, 1, 0.25, 0});
    EXPECT_EQ(out, R"({"type":"state","tick":60,"hash":"0000000000009f2c","bodies":[{"name":"ball","position":[1,2,3],)"
                   R"("rotation":[0,0,0,1],"velocity":[0,-0.5,0],"angular_velocity":[0,0,0],"asleep":true}]}
{"type":"event","tick":58,"event":"contact_begin","a":"floor","b":"ball","point":[1,0,0],"normal":[0,1,0],)"
                   R"("speed":9.4,"impulse":8860}
{"type":"event","tick":59,"event":"trigger_exit","a":"zone","b":"ball"}
{"type":"result","tick":60,"id":"r1","ok":true,"body":"ball"}
{"type":"result","tick":61,"ok":false,"error":"no body named \"bal\""}
{"type":"summary","ticks":120,"hash":"0000000000000001","step_ms":0.25,"query_ms":0}
)");
}

TEST(JsonLines, QueriesAndJointsAreNamed) {
    const json::Names names{[](BodyId) { return "ball"; }, [](JointId) { return "rope"; }};
    const Hit hit{BodyId{1}, 0.25, {1, 2, 3}, {0, 1, 0}};
    std::string out;
    json::write_result(out, {}, {}, Answer::NearestHit, names);
    json::write_result(out, {.hit = hit, .hits = {hit}}, {}, Answer::AllHits, names);
    json::write_result(out, {.bodies = {hit.body}}, {}, Answer::Bodies, names);
    json::write_event(out, {.kind = EventKind::JointBreak}, names);
    json::write_event(out, {.kind = EventKind::OutOfBounds}, names);
    EXPECT_EQ(out, R"({"type":"result","tick":0,"ok":true,"hit":false}
{"type":"result","tick":0,"ok":true,"hit":true,"body":"ball","t":0.25,"point":[1,2,3],"normal":[0,1,0],)"
                   R"("hits":[{"body":"ball","t":0.25,"point":[1,2,3],"normal":[0,1,0]}]}
{"type":"result","tick":0,"ok":true,"bodies":["ball"]}
{"type":"event","tick":0,"event":"joint_break","a":"rope"}
{"type":"event","tick":0,"event":"out_of_bounds","a":"ball"}
)");
}

}  // namespace
}  // namespace tumble
