"""What the machine says when it is given something that it cannot use."""


class InputError(ValueError):
    """Bad input. The message names the file or setting, the cause and the remedy."""


class InputWarning(UserWarning):
    """Input that can be used, but is probably not what was meant."""
