package router_test

import (
	"slices"
	"strings"
	"testing"

	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/test/routertest"
	"pi-auto/transcript"
)

func TestAHeldModeCountsFromTheNextRequestUntilItIsReleased(t *testing.T) {
	c := talk(t, routertest.MadeUp(t, `{"escalation": {"afterRequests": 3, "mode": "ultra"}}`))
	c.say("hi")
	c.answer(100, 0).Hold.Pin = "@high"
	testkit.Equal(t, "orbit/big", c.decide(router.Continuation))
	testkit.Equal(t, "orbit/big", c.answer(100, 0).answer(100, 0).decide(router.Continuation))
	testkit.Equal(t, "acme/small", c.answer(9_000, 0).say("@low once"))
	testkit.Equal(t, "orbit/big", c.answer(100, 0).say("hi"))
	c.answer(100, cold).Hold = difficulty.Hold{}
	testkit.Equal(t, "acme/small", c.say("hi"))
}

func TestAHeldLevelChangesTheEffortAndNotTheModel(t *testing.T) {
	c := talk(t, shop(t, "openai"))
	c.Hold.Level = model.Low
	c.say("@ultra go")
	testkit.Equal(t, "openai/gpt-6.3-astra:low", c.last.String())
	c.answer(150_000, 0).decide(router.Continuation)
	testkit.Equal(t, "openai/gpt-6.3-astra:low", c.last.String())
}

// reject turns the last pick down, and returns the next one.
func (c *conversation) reject() string {
	c.Rejected = append(c.Rejected, transcript.Try{Model: c.last.Key, Level: c.last.Level})
	c.say("again")
	return c.last.String()
}

func TestEachRetryTakesAModelOfAnotherRow(t *testing.T) {
	c := talk(t, shop(t, "openai"))
	c.say("go")
	testkit.Equal(t, "openai/gpt-6.3-astra:high", c.reject())
	testkit.Equal(t, "openai/gpt-6.3-astra", c.answer(150_000, 0).decide(router.Continuation))
	// gpt-6.2-astra is the row that gpt-6.3-astra inherits.
	testkit.Equal(t, "openai/gpt-6.1-terra:high", c.reject())
}

func TestWithOneModelARetryRaisesTheEffort(t *testing.T) {
	configs := map[string]string{"go": `{"modelFilter": {"include": ["mid"]}}`, "@model:acme/mid go": `{}`}
	for prompt, config := range configs {
		c := talk(t, routertest.MadeUp(t, config))
		c.say(prompt)
		testkit.Equal(t, "acme/mid:high", c.reject())
		c.answer(100, 0).decide(router.Continuation)
		testkit.Equal(t, "acme/mid:high", c.last.String())
		c.Rejected = append(c.Rejected, transcript.Try{Model: "acme/mid", Level: model.High})
		c.Request.Reason = router.UserTurn
		_, err := c.Decide(&c.Request)
		testkit.Fails(t, err, "acme/mid", "effort")
	}
}

func TestARetryTakesAHigherEffortOverAFarWeakerModel(t *testing.T) {
	c := talk(t, shop(t, "moonshotai", `{"capabilitySource": "aa-v4"}`))
	c.Rejected = []transcript.Try{{Model: "moonshotai/kimi-k3", Level: model.Low}}
	testkit.Equal(t, "moonshotai/kimi-k3", c.say("again"))
	if c.last.Level <= model.Low {
		t.Errorf("the retry is %s", c.last)
	}
}

func TestARetryKeepsToAHeldModeAndFallsBackOnAnUntriedModelFirst(t *testing.T) {
	c := talk(t, routertest.MadeUp(t, `{"worth": {"ultra": 10}}`))
	c.Hold.Pin, c.Rejected = "@ultra", []transcript.Try{{Model: "acme/mid", Level: model.Medium}}
	testkit.Equal(t, "orbit/top", c.say("again"))
	testkit.Equal(t, "orbit/big", c.FallbacksOf(&c.Request, c.last)[0].Key)
}

func TestARetryPassesOverAModelThatHasNoHigherEffort(t *testing.T) {
	c := talk(t, routertest.MadeUp(t, `{"modelFilter": {"include": ["mid", "big"]}}`))
	for best, want := range map[string]string{"acme/mid": "orbit/big:high", "orbit/big": "acme/mid:high"} {
		c.Rejected = []transcript.Try{{Model: "acme/mid", Level: model.Medium}, {Model: "orbit/big", Level: model.Medium}}
		c.Rejected = append(c.Rejected, transcript.Try{Model: best, Level: model.High})
		c.say("again")
		testkit.Equal(t, want, c.last.String())
	}
}

func TestATurnIsHandedDownOnceAfterItsFirstEdit(t *testing.T) {
	run := func(prompt, overrides string, editAt int) (picks []string) {
		c := talk(t, shop(t, "anthropic", `{"handDown": {"afterRequests": 2}}`, overrides))
		c.say(prompt)
		for request := 1; request <= 4; request++ {
			c.answer(50_000, 0).History.Turn.Edited = request >= editAt
			picks = append(picks, strings.Split(c.decide(router.Continuation), "-")[1])
		}
		return append(picks, strings.Split(c.answer(50_000, 0).say(ofLength(130)), "-")[1])
	}
	testkit.Equal(t, []string{"opus", "haiku", "haiku", "haiku", "opus"}, run("go", `{}`, 1))
	testkit.Equal(t, []string{"opus", "opus", "haiku", "haiku", "opus"}, run("go", `{}`, 3))
	never := slices.Repeat([]string{"opus"}, 5)
	testkit.Equal(t, never, run("go", `{}`, 9))
	testkit.Equal(t, never, run("@high go", `{}`, 1))
	// At four fifths of the price, writing the cache again costs more than it saves.
	testkit.Equal(t, never, run("go", `{"modelFilter": {"exclude": ["haiku"]},
		"modelOverrides": {"claude-sonnet-5-5": {"costCoef": 3.4}, "claude-sonnet-5-6": {"costCoef": 3.4}}}`, 1))
}

// afterAnEdit makes some more requests of a turn that has edited a file, and returns the last one's model.
func (c *conversation) afterAnEdit(requests int) (pick string) {
	for range requests {
		c.answer(50_000, 0).History.Turn.Edited = true
		pick = c.decide(router.Continuation)
	}
	return strings.Split(pick, "-")[1]
}

func TestATurnIsHandedDownAfterFourRequestsUnlessToldOtherwise(t *testing.T) {
	c := talk(t, shop(t, "anthropic", `{"handDown": {}}`))
	c.say("go")
	testkit.Equal(t, "opus", c.afterAnEdit(3))
	testkit.Equal(t, "haiku", c.afterAnEdit(1))
}

func TestAHeldOrRetriedTurnIsNotHandedDown(t *testing.T) {
	r := shop(t, "anthropic", `{"handDown": {}}`)
	for _, hold := range []difficulty.Hold{{Pin: "@high"}, {Level: model.High}} {
		c := talk(t, r)
		c.Hold = hold
		c.say("go")
		testkit.Equal(t, "opus", c.afterAnEdit(5))
	}
	c := talk(t, r)
	c.say("@low go")
	c.reject()
	testkit.Equal(t, "opus", c.afterAnEdit(5))
}

func TestATurnIsNotHandedDownWhereEscalationWouldTakeItBack(t *testing.T) {
	c := talk(t, shop(t, "anthropic", `{"handDown": {}, "escalation": {"afterRequests": 2, "mode": "medium"}}`))
	c.say("go")
	testkit.Equal(t, "opus", c.afterAnEdit(4))
}

func TestATurnIsNotHandedDownToACoolingModel(t *testing.T) {
	c := talk(t, shop(t, "anthropic", `{"handDown": {}}`))
	c.say("go")
	testkit.Equal(t, "opus", c.fail("anthropic/claude-haiku-5-5", 429).afterAnEdit(4))
}

func TestATurnIsNotHandedDownTwice(t *testing.T) {
	// So cheap that a second move would pay for its cache write.
	c := talk(t, shop(t, "anthropic", `{"handDown": {}, "modelOverrides": {"claude-haiku-5-5": {"costCoef": 0.1}}}`))
	c.say("go")
	testkit.Equal(t, "sonnet", c.fail("anthropic/claude-haiku-5-5", 404).afterAnEdit(4))
	c.Cooldowns = nil
	testkit.Equal(t, "sonnet", c.afterAnEdit(1))
}
