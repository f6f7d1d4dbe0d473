#include <random>

#include <tbb/global_control.h>

#include "server/physics/work_meter.hpp"
#include "tests/physics/test_scene.hpp"

namespace tumble::physics {
namespace {

constexpr WorkMeter::Payer rough_payer = 7, calm_payer = 8;

ShapeRef knot_of(std::size_t cylinders) {
    return shape(Compound{std::vector<CompoundChild>(cylinders, {Cylinder{0.5F, 0.5F}})});
}

class MeteredScene : public TestScene {
public:
    using TestScene::TestScene;

    BodyId add_for(WorkMeter::Payer payer, const BodyDef& def) {
        const BodyId body = add(def);
        meter.assign(body.slot, payer);
        return body;
    }

    void step(Work limit = WorkMeter::no_limit, int threads = 1) {
        Workers workers(threads);
        meter.begin_step([&](WorkMeter::Payer payer) { return payer == rough_payer ? limit : WorkMeter::no_limit; });
        world.step(workers, {}, &meter);
    }

    [[nodiscard]] WorkMeter::Bill bill_of(WorkMeter::Payer payer) const {
        const std::vector<WorkMeter::Bill> bills = meter.bills();
        const auto found = std::ranges::find(bills, payer, &WorkMeter::Bill::payer);
        return found != bills.end() ? *found : WorkMeter::Bill{payer};
    }

    WorkMeter meter;
};

/// Fast, spinning and jointed bodies, triggers and characters of one payer, among the crates of another.
MeteredScene brawl() {
    MeteredScene scene;
    scene.add_floor();
    std::minstd_rand random(5);
    const auto any = [&](float size) { return (static_cast<float>(random() % 2001) / 1000 - 1) * size; };
    const std::vector<NamedShape> shapes = solids(0.4F);
    BodyId last;
    for (std::size_t i = 0; i < 250; ++i) {
        BodyDef def{.shape = shapes[i % shapes.size()].shape, .position = {any(3), 4 + any(3), any(3)}};
        if (i % 5 == 0) def.velocity = {any(60), any(60), any(60)}, def.bullet = true;
        def.trigger = i % 50 == 0;
        const BodyId body = scene.add_for(i % 4 == 3 ? calm_payer : rough_payer, def);
        if (i % 20 == 2) scene.join({.type = BallJoint{def.position}, .a = body, .b = last});
        last = body;
    }
    for (int i = 0; i < 4; ++i) {
        const BodyDef walker{.shape = shape(Capsule{{0, 0.3F, 0}, {0, 1.5F, 0}, 0.3F}),
                             .position = {any(3), 0, any(3)},
                             .character = Character{}};
        must(scene.world.move_character(scene.add_for(rough_payer, walker), {1, 0, 0}));
    }
    return scene;
}

TEST(Work, TwoCompoundsAtOneSpotCostNoMoreForHavingMoreParts) {
    const auto work_for = [](std::size_t cylinders) {
        MeteredScene scene(weightless);
        for (int i = 0; i < 2; ++i) scene.add_for(rough_payer, {.shape = knot_of(cylinders)});
        scene.step();
        return scene.meter.total();
    };
    // There are 64 times as many pairs of parts.
    EXPECT_LT(work_for(1024), 2 * work_for(128));
}

TEST(Work, TwoSuchCompoundsStillComeApart) {
    TestScene scene(weightless);
    const BodyId a = scene.add({.shape = knot_of(32)}), b = scene.add({.shape = knot_of(32)});
    scene.run(120);
    EXPECT_GT(length(scene[a].position - scene[b].position), 0.98);
}

TEST(Work, APairIsChargedToItsMovingBodyOrElseToTheOneWithMoreParts) {
    MeteredScene scene;
    const BodyId floor = scene.add_for(calm_payer, {.shape = flat_grid(8, 1)});
    scene.add_for(rough_payer, {.shape = knot_of(20), .position = {0, 0.5, 0}});
    const BodyId crate = scene.add_for(calm_payer, {.shape = cube(0.2F), .position = {0, 1.2, 0}});
    scene.step();
    const std::vector<WorkMeter::BodyWork> calm = scene.meter.costliest(calm_payer);
    ASSERT_EQ(calm.size(), 1);
    EXPECT_EQ(calm[0].slot, crate.slot);
    EXPECT_NE(calm[0].slot, floor.slot);
    EXPECT_GT(scene.bill_of(rough_payer).work, 50 * scene.bill_of(calm_payer).work);
    EXPECT_EQ(scene.meter.total(), scene.bill_of(rough_payer).work + scene.bill_of(calm_payer).work);
}

TEST(Work, MeteringAloneChangesNoResult) {
    MeteredScene metered = brawl(), plain = brawl();
    for (int tick = 0; tick < 4; ++tick) metered.step(), plain.world.step();
    EXPECT_EQ(metered.world.hash(), plain.world.hash());
}

TEST(Work, APayerIsCutOffNearItsLimitAndOthersAreNot) {
    MeteredScene scene;
    scene.add_floor();
    for (int i = 0; i < 64; ++i) scene.add_for(rough_payer, {.shape = knot_of(128), .position = {0, 2, 0}});
    const BodyId crate = scene.add_for(calm_payer, {.shape = cube(0.5F), .position = {9, 0.5, 0}});
    constexpr Work limit = 5'000'000;
    for (int tick = 0; tick < 10; ++tick) {
        scene.step(limit);
        EXPECT_TRUE(scene.bill_of(rough_payer).cut_off);
        EXPECT_LT(scene.bill_of(rough_payer).work, 2 * limit);
        EXPECT_FALSE(scene.bill_of(calm_payer).cut_off);
    }
    EXPECT_TRUE(near(scene[crate].position, {9, 0.5, 0}, 1e-3));
}

TEST(Work, ACutOffThatThreadsRacedToIsRepeatedExactlyFromItsPass) {
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 3);
    MeteredScene start = brawl();
    start.step();
    MeteredScene whole = start;
    whole.step();
    const Work full = whole.bill_of(rough_payer).work;

    std::vector<WorkMeter::Pass> passes;
    for (Work limit = 1000; limit < full; limit += std::min(3 * limit, full / 10)) {
        MeteredScene live = start, replay = start;
        live.step(limit, 3);
        passes.push_back(live.bill_of(rough_payer).cut_off.value());

        Workers alone;
        replay.meter.begin_step({});
        replay.meter.cut_off(rough_payer, passes.back());
        replay.world.step(alone, {}, &replay.meter);
        EXPECT_EQ(replay.world.events().size(), live.world.events().size());
        replay.world.step(), live.world.step();
        EXPECT_EQ(replay.world.hash(), live.world.hash()) << "cut off in pass " << passes.back();
    }
    EXPECT_GE(std::ranges::unique(passes).begin() - passes.begin(), 6);
}

}  // namespace
}  // namespace tumble::physics
