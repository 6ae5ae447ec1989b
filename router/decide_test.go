package router_test

import (
	"strings"
	"testing"
	"time"

	"pi-auto/classifier"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const cold = 2 * time.Hour

func TestAWindowMustLeaveRoomToAnswer(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.History.SetContextTokens(28_000)
	testkit.Equal(t, "acme/mid", c.say("hi"))
	testkit.Mentions(t, c.reason, "acme/small has a window of 32000")
}

func TestAStrongerModelWithASmallerWindowIsPassedOver(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.say("@medium hi")
	testkit.Equal(t, "acme/mid", c.answer(300_000, time.Minute).say(ofLength(1200)))
	testkit.Equal(t, frontier.Ultra, c.State.Target)
	testkit.Mentions(t, c.reason, "below the target", "orbit/top has a window of 200000")
}

func TestAnOrdinaryCompactionIsNotDodged(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.say("@high hi")
	testkit.Equal(t, "orbit/big", c.answer(195_000, 0).decide(router.Continuation))
	testkit.Equal(t, "orbit/top", c.say(ofLength(1200)))
}

func TestWhenNoWindowFitsTheLargestServes(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.History.SetContextTokens(2_000_000)
	testkit.Equal(t, "acme/mid", c.say("@ultra hi"))
	testkit.Mentions(t, c.reason, "no allowed model can serve")
}

func TestShortFollowUpsKeepTheModeAndThenFall(t *testing.T) {
	for _, words := range []string{"ok go", "sí, adelante", "继续"} {
		testkit.Equal(t, "acme/small", talk(t, routertest.MadeUp(t)).say(words))
		c := talk(t, routertest.MadeUp(t))
		c.say("@high plan it")
		testkit.Equal(t, "orbit/big", c.answer(2000, 20*time.Minute).say(words))
		testkit.Equal(t, frontier.High, c.State.Target)
		testkit.Equal(t, "acme/mid", c.answer(2000, cold).say(words))
		testkit.Equal(t, "acme/small", c.answer(2000, cold).say(words))
	}
	c := talk(t, routertest.MadeUp(t, `{"followUp": false}`))
	c.say("@high plan it")
	testkit.Equal(t, "acme/small", c.answer(2000, cold).say("ok go"))
}

func TestOnlyTheUsersOwnWordsMakeAPromptLong(t *testing.T) {
	english := "The order service charges twice under high concurrency; " +
		"find the root cause and fix transaction and retry logic. "
	for prompt, want := range map[string]string{
		`<skill name="style" location="/x">` + ofLength(2000) + "</skill>\n\nprint the current branch": "acme/small",
		"<system-reminder>" + ofLength(2000) + "</system-reminder> print the current branch":           "acme/small",
		`<file name="/a.txt">` + ofLength(2000) + "</file> count the lines":                            "acme/small",
		"<skillet>" + ofLength(2000) + "</skill>":                                                      "acme/mid",
		strings.Repeat("订单服务在高并发下会重复扣款，请找出根本原因并修改事务与重试逻辑。", 10):                                        "acme/mid",
		strings.Repeat(english, 10): "acme/mid",
		"你好":                        "acme/small",
	} {
		testkit.Equal(t, want, talk(t, routertest.MadeUp(t)).say(prompt))
	}
}

func TestAWarmCacheHoldsOnlyWhileThatIsCheaper(t *testing.T) {
	pool := madeup.Pool()
	pool[1].Cost = costs.Prices{Rates: pool[2].Cost.Scaled(0.9)}
	for _, test := range []struct {
		config, prompt string
		wait           time.Duration
		want           string
	}{
		{`{}`, ofLength(200), 40 * time.Second, "orbit/big"},
		{`{}`, ofLength(200), cold, "acme/mid"},
		{`{"cacheAware": false}`, ofLength(200), 40 * time.Second, "acme/mid"},
		{`{"modelOverrides": {"mid": {"costCoef": 0.1}}}`, ofLength(200), 40 * time.Second, "acme/mid"},
		{`{"modelOverrides": {"mid": {"costCoef": 0.1}}, "cacheAware": ` +
			`{"minTurnsBetweenSwitches": 2}}`, ofLength(200), 0, "orbit/big"},
		{`{"modelOverrides": {"mid": {"costCoef": 0.1}}, "cacheAware": ` +
			`{"downgradeMarginUsd": 5}}`, ofLength(200), 0, "orbit/big"},
		{`{}`, ofLength(1200), 40 * time.Second, "orbit/top"},
	} {
		c := talk(t, routertest.New(t, pool, madeup.Config, test.config))
		c.say("@high start")
		if got := c.answer(150_000, test.wait).say(test.prompt); got != test.want {
			t.Errorf("%s after %s: got %s, want %s", test.config, test.wait, got, test.want)
		}
	}
}

func TestATurnMovesOnlyWhenItCannotServeOrEscalates(t *testing.T) {
	c := talk(
		t,
		routertest.MadeUp(
			t,
			`{"escalation": {"afterRequests": 4, "mode": "high"}, "contextCap": {"aboveTokens": 150000, "mode": "medium"}}`,
		),
	)
	c.say("look")
	before := c.State
	testkit.Equal(t, "acme/small", c.answer(9_000, 0).fail("acme/small", 500).decide(router.Continuation))
	testkit.Equal(t, before, c.State)
	c.answer(9_000, 0).History.AddMessage(difficulty.Content{Images: 1}, true)
	testkit.Equal(t, "acme/mid", c.decide(router.Continuation))
	testkit.Equal(t, "acme/mid", c.answer(140_000, 0).decide(router.Continuation))
	testkit.Equal(t, "orbit/big", c.answer(140_000, 0).decide(router.Continuation))
	testkit.Equal(t, "acme/mid", c.answer(160_000, cold).decide(router.Continuation))
}

func TestPins(t *testing.T) {
	r := routertest.MadeUp(t, `{"modelFilter": {"exclude": ["top"]}, "escalation": {"afterRequests": 1, "mode": "high"}}`)
	for prompt, want := range map[string]string{
		"@HIGH x": "orbit/big", "@highlight.ts": "acme/small", "x @high": "acme/small",
		"@ultra x": "orbit/big", "@model:orbit/top x": "orbit/top",
	} {
		testkit.Equal(t, want, talk(t, r).say(prompt))
	}
	c := talk(t, r)
	c.say("@model:acme/small:low x")
	c.answer(500_000, 0).fail("acme/small", 429).decide(router.Retry)
	testkit.Equal(t, "acme/small:low", c.last.String())

	late := talk(t, r)
	late.say("x")
	testkit.Equal(t, "orbit/big", late.answer(100, 0).say("@high x"))
	_, err := r.Decide(&router.Request{Pin: "@model:orbit/bigg"})
	testkit.Fails(t, err, `"orbit/bigg"`, `did you mean "orbit/big"`)
}

func TestUnderAHoldAModePinChangesOnlyTheEffort(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.say("@model:acme/small:low x")
	c.answer(100, cold).say("@ultra x")
	testkit.Equal(t, "acme/small:high", c.last.String())
	c.answer(100, cold).say(ofLength(2000))
	testkit.Equal(t, "acme/small:low", c.last.String())
}

func TestTheCapHoldsOverAPinThatWasEscalated(t *testing.T) {
	c := talk(t, routertest.MadeUp(t, `{"escalation": {"afterRequests": 1, "mode": "high"},
		"contextCap": {"aboveTokens": 100000, "mode": "medium"}}`))
	c.say("@low go")
	testkit.Equal(t, "orbit/big", c.answer(5_000, 0).decide(router.Continuation))
	testkit.Equal(t, "acme/mid", c.answer(150_000, cold).decide(router.Continuation))
}

func TestSteeringAPinnedTurnKeepsThePin(t *testing.T) {
	for _, pin := range []string{"@ultra", "@model:orbit/top"} {
		c := talk(t, routertest.MadeUp(t))
		c.say(pin + " x")
		c.answer(100, 0).History.AddMessage(difficulty.Content{}, true)
		testkit.Equal(t, "orbit/top", c.say(ofLength(145)))
		c.Hold = difficulty.Hold{}
		testkit.Equal(t, "acme/small", c.answer(100, cold).say(ofLength(145)))
	}
}

func TestOneModelsTroubleSparesItsSiblings(t *testing.T) {
	testkit.Equal(t, "orbit/big", talk(t, routertest.MadeUp(t)).fail("orbit/top", 529).say("@ultra x"))
	testkit.Equal(t, "acme/mid", talk(t, routertest.MadeUp(t)).fail("orbit/top", 429).say("@ultra x"))
	testkit.Equal(
		t,
		"orbit/big",
		talk(t, routertest.MadeUp(t, `{"modelFilter": {"exclude": ["acme"]}}`)).fail("orbit/top", 429).say("@ultra x"),
	)
}

func TestNoFallbackLeavesTheFilterOrAPin(t *testing.T) {
	for config, prompt := range map[string]string{`{"modelFilter": {"include": ` +
		`["acme/small"]}}`: "hi", `{}`: "@model:acme/small hi"} {
		c := talk(t, routertest.MadeUp(t, config)).fail("acme/small", 429)
		testkit.Equal(t, "acme/small", c.say(prompt))
		testkit.Mentions(t, c.reason, "cooling down until 2026-12-01T09:10:00Z")
		testkit.Equal(t, 0, len(c.FallbacksOf(&c.Request, c.last)))
		testkit.Equal(t, "acme/small", c.decide(router.Retry))
	}
}

func TestRetriesGoToAnotherProviderFirstAndAreBounded(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	picks := []string{c.say("@ultra x")}
	for range 3 {
		picks = append(picks, c.fail(c.last.Key, 529).decide(router.Retry))
	}
	testkit.Equal(t, []string{"orbit/top", "acme/mid", "orbit/big", "orbit/big"}, picks)

	c.answer(100, time.Hour).decide(router.Continuation)
	testkit.Equal(t, "acme/mid", c.fail("orbit/big", 429).decide(router.Retry))

	off := talk(t, routertest.MadeUp(t, `{"quota": {"inTurnRetry": false}}`))
	off.say("@ultra x")
	testkit.Equal(t, "orbit/top", off.fail("orbit/top", 529).decide(router.Retry))
}

func TestDirectCallsTakeTheWarmPointElseTheCheapest(t *testing.T) {
	c := talk(t, routertest.MadeUp(t))
	c.say("@ultra x")
	before := c.State
	testkit.Equal(t, "orbit/top", c.answer(50_000, time.Minute).decide(router.Direct))
	testkit.Equal(t, "acme/mid", c.answer(50_000, cold).decide(router.Direct))
	testkit.Equal(t, before, c.State)
}

func TestModeModelsWinWhenTheyCanServe(t *testing.T) {
	pool := append(madeup.Pool(), madeup.Model("home", "local:7b", 0, 0, 20_000))
	r := routertest.New(
		t,
		pool,
		madeup.Config,
		`{"modeModels": {"low": "home/local:7b", "high": "orbit/top:low", "ultra": "orbit/none"}}`,
	)
	testkit.Equal(t, "home/local:7b", talk(t, r).say("hi"))
	testkit.Equal(t, "acme/small", talk(t, r).fail("home/local:7b", 500).say("hi"))
	c := talk(t, r)
	c.say("@high hi")
	testkit.Equal(t, "orbit/top:low", c.last.String())
	testkit.Mentions(t, strings.Join(r.Warnings(), "\n"), "modeModels.ultra is not used")
}

func TestProfilesRankInsideTheMode(t *testing.T) {
	pool := append(madeup.Pool(), madeup.Model("zenith", "swift", 1.1, 4.4, 200_000))
	r := routertest.New(t, pool, madeup.Config, `{"modelOverrides": {
		"mid": {"tps": 50, "scores": {"coding": 40, "agentic": 60}},
		"swift": {"intelligence": 77, "tps": 300, "scores": {"coding": 50, "agentic": 30}},
		"big": {"tps": 900}}}`)
	for profile, want := range map[classifier.Work]string{
		classifier.Balanced: "acme/mid", classifier.Fast: "zenith/swift", classifier.Coder: "zenith/swift",
		classifier.Deep: "acme/mid",
	} {
		c := talk(t, r)
		c.Grade = &classifier.Grade{Mode: frontier.Medium, Work: profile, Score: 0.3}
		testkit.Equal(t, want, c.say("hi"))
	}
}

func TestTheLevelShownIsTheLevelUsed(t *testing.T) {
	for _, test := range []struct {
		model        string
		wanted, used model.Level
	}{
		{`"reasoning": false`, model.High, model.Off},
		{`"reasoning": true`, model.XHigh, model.High},
		{`"reasoning": true, "thinkingLevelMap": {"low": null, "medium": null}`, model.Low, model.High},
		{`"reasoning": true, "thinkingLevelMap": {"max": "max"}`, model.XHigh, model.Max},
	} {
		pool, err := model.ParsePool("pool", []byte(`[{"provider": "acme", "id": "mid", `+test.model+`}]`))
		testkit.Check(t, err)
		c := talk(t, routertest.New(t, pool, madeup.Config))
		c.Thinking = test.wanted
		c.say("hi")
		testkit.Equal(t, test.used, c.last.Level)
	}
}

func TestAStoredStateOfVersionOneOpens(t *testing.T) {
	state, ok := router.ParseState(
		[]byte(
			`{"version":1,"turn":3,"model":"orbit/big","thinkingLevel":"high","since":2,"targetMode":"high","position":0.5,` +
				`"score":0.6,"followUp":true,"pin":"@high","classified":true,"verdict":{"mode":"high","profile":"coder",` +
				`"score":0.6},"retries":1}`,
		),
	)
	testkit.Equal(t, true, ok)
	testkit.Equal(t, router.State{
		Version:    router.StateVersion,
		Turn:       3,
		Model:      "orbit/big",
		Level:      model.High,
		Since:      2,
		Target:     frontier.High,
		Position:   0.5,
		Score:      0.6,
		FollowUp:   true,
		Pin:        "@high",
		Classified: true,
		Grade:      classifier.Grade{Mode: frontier.High, Work: classifier.Coder, Score: 0.6},
		Retries:    1,
	}, state)
}
