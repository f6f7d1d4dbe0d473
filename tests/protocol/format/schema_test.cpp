#include "tests/protocol/format/schema_checks.hpp"

namespace tumble {
namespace {

TEST_F(Schema, CommandsEqualTheirDescriptions) { expect_type<Command>(table("Command").fields.vec.at(1)->value.type); }

TEST_F(Schema, OtherTablesEqualTheirDescriptions) {
    expect_table<BodyInfo>(table("BodyInfo"));
    expect_table<BodyLabel>(table("BodyLabel"));
    expect_table<JointInfo>(table("JointInfo"));
    expect_table<CommandResult>(table("CommandResult"));
    expect_table<Event>(table("Event"));
    expect_table<WorldSettings>(table("WorldSettings"));
}

}  // namespace
}  // namespace tumble
