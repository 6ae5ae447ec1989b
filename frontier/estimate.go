package frontier

// TaskRequests is how many requests a turn has when it is as hard as a benchmark task.
const TaskRequests = 35

// Estimate returns the quality of a turn on a point with a benchmark score. Hardness is 1 for a turn that is
// as hard as a benchmark task, and scales the odds of failure.
func Estimate(score, hardness float64) float64 { return 100 * score / (score + (100-score)*hardness) }
