"""One seeded run of each problem: ``run(seed, **settings)`` returns a plain record."""
