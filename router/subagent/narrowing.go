package subagent

import "pi-auto/router"

// Objection describes a subagent that a narrowing makes dearer, or returns "". It tries
// every stance, since a session can switch. Fallbacks are the comparison's to judge.
func Objection(comparison router.Comparison, config Config) (string, error) {
	own, err := New(comparison.Own, config)
	if err != nil {
		return "", err
	}
	narrowed, err := New(comparison.Narrowed, config)
	if err != nil {
		return "", err
	}
	for stance := range Stance(len(goals)) {
		own.Config.Stance, narrowed.Config.Stance = stance, stance
		for _, tier := range Tiers {
			objection := comparison.Search(func(need router.Need) (before, after []router.Route) {
				for _, taskTokens := range []int{0, largeTask + 1} {
					usual := Decision{Tier: tier, taskTokens: taskTokens}
					changed := usual
					if own.choose(&usual, need) == nil && narrowed.choose(&changed, need) == nil {
						before, after = append(before, usual.Route), append(after, changed.Route)
					}
				}
				return before, after
			})
			if objection != "" {
				return "in a subagent, " + objection, nil
			}
		}
	}
	return "", nil
}
