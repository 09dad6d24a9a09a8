"""Speaker changes after Cho, Lee and Lee (2016), and clustering by the Bayesian information criterion."""
