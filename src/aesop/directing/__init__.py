"""From a request to a shot: scenes are laid out, sampled by the camera flow, and assembled."""
