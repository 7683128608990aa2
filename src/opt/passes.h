// The optimizer's passes. Each is in a file of its own, which opens with its algorithm and an
// example.
#pragma once

#include <span>
#include <string_view>

#include "analysis/unit.h"

namespace dagcc::ir {

bool widenOddIntegers(Program& program);
bool removeDeadGlobals(Program& program);
bool optimizeGlobals(Program& program);
bool inferNoReturn(Program& program);
bool optimizeArguments(Program& program);
bool specializeFunctions(Program& program);
bool removeInlinedWrappers(Program& program);

bool flattenAddresses(Unit& unit);
bool keepLocalsForSetJump(Unit& unit);
bool promoteLocals(Unit& unit);
bool splitAggregateValues(Unit& unit);
bool replaceAggregates(Unit& unit);
bool eliminateDeadCode(Unit& unit);
bool simplifyCfg(Unit& unit);
bool combine(Unit& unit);
bool simplifyLibraryCalls(Unit& unit);
bool inlineRequired(Unit& unit);
bool inlineCalls(Unit& unit);
bool inlineRecursively(Unit& unit);
bool inferEffects(Unit& unit);
bool eliminateTailRecursion(Unit& unit);
bool markTailCalls(Unit& unit);
bool propagateConstantsAndRanges(Unit& unit);
bool removeDeadBits(Unit& unit);
bool numberValues(Unit& unit);
bool eliminateDeadStores(Unit& unit);
bool threadJumps(Unit& unit);
bool convertIfs(Unit& unit);
bool makeLookupTables(Unit& unit);
bool mergeLoopExits(Unit& unit);
bool rotateLoops(Unit& unit);
bool recognizeIdioms(Unit& unit);
bool deleteLoops(Unit& unit);
bool unrollLoops(Unit& unit);
bool hoistInvariants(Unit& unit);
bool unswitchLoops(Unit& unit);
bool sinkInstructions(Unit& unit);
bool interchangeLoops(Unit& unit);
bool unrollAndJam(Unit& unit);
bool vectorizeLoops(Unit& unit);
bool vectorizeSlp(Unit& unit);
bool mergeBytes(Unit& unit);
bool carryAcrossIterations(Unit& unit);
bool realignLoads(Unit& unit);
bool removeWrapAroundVariables(Unit& unit);
bool threadStateMachines(Unit& unit);
bool unrollPartially(Unit& unit);
bool reduceLoopStrength(Unit& unit);
bool colorStackSlots(Unit& unit);
bool boundSubobjects(Unit& unit);
bool answerSettledQueries(Unit& unit);
bool answerAllQueries(Unit& unit);
bool expandAtomics(Unit& unit);
bool protectStack(Unit& unit);
bool probeAllocas(Unit& unit);
bool hoistThreadLocals(Unit& unit);

// Not a pass, but a part of `bdce` that a flag can leave out: demand through variable shifts.
constexpr std::string_view kRangeShifts = "range-shifts";

std::span<const std::string_view> combineRuleNames();

}  // namespace dagcc::ir
