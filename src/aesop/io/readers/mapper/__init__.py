"""Any humanoid skeleton to the 22 joints, from topology and proportions, with names as hints."""
