"""The steps from the Particle Data Group's listings to the hadron table. See docs/hadrons.md."""
