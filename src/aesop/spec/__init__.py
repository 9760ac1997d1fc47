"""What is asked of a camera: `ShotSpec`, plans, shot lists and the prompt reader."""
