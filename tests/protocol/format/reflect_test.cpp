#include <gtest/gtest.h>

#include "protocol/session/descriptions.hpp"
#include "tests/protocol/format/samples.hpp"

namespace tumble {
namespace {

TEST(Reflect, CopiesTheListedFieldsByNameAndNoOthers) {
    const BodyDef full = std::get<Spawn>(sample_commands().front()).body;
    BodyTraits traits;
    reflect::copy_fields<BodyTraits>(full, traits);
    EXPECT_EQ(traits.restitution, 1.5);
    EXPECT_EQ(traits.linear_damping, 0.1);
    EXPECT_EQ(traits.angular_damping, 0.2);
    EXPECT_EQ(traits.character, full.character);

    BodyDef def{.name = "kept"};
    reflect::copy_fields<BodyTraits>(traits, def);
    EXPECT_EQ(def.layer, 0x8000'0000);
    EXPECT_EQ(def.mask, 0);
    EXPECT_TRUE(def.bullet);
    EXPECT_EQ(def.name, "kept");
    EXPECT_FALSE(def.trigger);
}

TEST(Reflect, TheNamedConstantsAreTheSchemasDefaults) {
    EXPECT_EQ(JoinWorld{}.name, default_world);
    EXPECT_EQ(ControlWorld{}.name, default_world);
    EXPECT_EQ(BodyDef{}.mask, all_layers);
    EXPECT_EQ(RayCast{}.mask, all_layers);
}

}  // namespace
}  // namespace tumble
