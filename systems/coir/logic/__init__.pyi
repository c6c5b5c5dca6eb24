from .facade import Facade as Facade
from .flows import Flow as Flow, FlowChanged as FlowChanged, FlowSystem as FlowSystem
from .mvc import Command as Command, Mediator as Mediator, Proxy as Proxy, interest as interest
from .objects.component import Component as Component
from .objects.fields import Column as Column, Reference as Reference
from .objects.logic_system import LogicSystem as LogicSystem
from .objects.prefabs import Prefabs as Prefabs
from .objects.query import Query as Query
from .objects.system import ObjectSystem as ObjectSystem
from .states import State as State, StateMachine as StateMachine
from .tasks import Task as Task
from .transitions import (
    FadeTransition as FadeTransition,
    SlideTransition as SlideTransition,
    Transition as Transition,
)
